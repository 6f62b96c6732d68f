"""Run as a program, fills a data folder with videos' drafts, and prints what a test needs."""

import json
import tempfile
from pathlib import Path

import django
from django.core.management import call_command

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    from ml.video.picture import video_type
    from tests.clinic import make_session, make_team
    from tests.film_drafts import make_film_draft
    from tests.films import turned, write_clips, write_film

    session = make_session(make_team("clinic.example"))
    found = {"upload": f"{session.get_absolute_url()}samples/new/"}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        films = [write_film(folder / n) for n in ("h264.mkv", "late-picture.mp4", "xvid.avi")]
        films += [write_clips(folder / "clips.mts"), turned(write_film(folder / "hevc.mov"), 270)]
        for film in films:
            found[film.name] = make_film_draft(session, film, video_type(film)).get_absolute_url()
        earlier = make_film_draft(session, write_film(folder / "mpeg4.mp4"), "video/mp4")
        found["earlier"] = earlier.get_absolute_url()
    print(json.dumps(found))
