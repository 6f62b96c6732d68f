"""Run as a program, fills a data folder with samples to review, and prints their addresses."""

import tempfile
from dataclasses import replace
from pathlib import Path

import django
from django.core.files import File
from django.core.management import call_command

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from ml.types import Analysis, Word
    from tests.clinic import make_draft, make_member, make_patient, make_session, make_team, speech
    from tests.media import babble, write_format
    from tests.review import conversation

    team = make_team("clinic.example")
    make_member(team, "rater")
    patient = make_patient(team)

    def alone(analysis, **fields):
        """A session's only sample is signed together with its level and narrative."""
        return make_draft(make_session(team, patient), analysis, **fields)

    for number, more_lines in enumerate([20, 0, 0, 0]):
        draft = conversation(more_lines)
        sample = alone(draft, seconds=draft.duration_ms // 1000 + 1, text=str(number))
        print(sample.get_absolute_url())
    with tempfile.TemporaryDirectory() as folder:
        film = write_format(Path(folder), "video.webm", babble(9))
        with film.open("rb") as content:
            sample.original.save("film", File(content))
    sample.drafts.update(video_type="video/webm")
    typed = Analysis(tuple(map(Word, ["we", "we", "we", "go", "home"])))
    print(alone(typed).get_absolute_url())
    print(alone(speech(300, blocks=18), seconds=1, people=None).get_absolute_url())
    draft = conversation(1)
    doubted = (*draft.words[:-1], replace(draft.words[-1], confidence=0.2))
    print(alone(replace(draft, words=doubted), seconds=13, text="7").get_absolute_url())
