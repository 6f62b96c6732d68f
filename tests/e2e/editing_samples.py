"""Run as a program, fills a data folder with a sample in three voices, and prints its address."""

import django
from django.core.management import call_command

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from ml.counting.voices import with_voices
    from ml.types import Event, Kind
    from tests.clinic import make_draft, make_session, make_team
    from tests.review import heard

    draft = heard(
        "what did you see | I I I saw people um the sand | the sea was warm | we swam",
        Event(Kind.WORD_REPETITION, 6, 2, (4, 5)),
        Event(Kind.INTERJECTION, 9, 1, (9,)),
    )
    draft = with_voices(draft, [[1, 0, 0, 2][word.utterance] for word in draft.words])
    session = make_session(make_team("clinic.example"))
    print(make_draft(session, draft, seconds=8, original_name="visit.wav").get_absolute_url())
