"""A paused player or download stops reading, and the site must go on answering."""

from contextlib import ExitStack

from hearken.serve import WEB_THREADS
from tests.server import PATIENCE_SECONDS, session_of, wait_until
from webapp.operations.middleware import MOST_LONG_DOWNLOADS

SIZE = 40 * 2**20
LONG_RECORDING = f"""
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from tests.clinic import make_draft, make_session, make_team, speech

call_command("migrate", verbosity=0)
sample = make_draft(make_session(make_team("clinic.example")), speech(3), seconds=1)
default_storage.delete(name := sample.job.draft.playback.name)
default_storage.save(name, ContentFile(bytes(range(256)) * {SIZE // 256}))
print(sample.get_absolute_url())
"""


def test_pages_are_answered_while_more_players_than_threads_are_paused(either_server):
    server = either_server
    sample = server.url + server.python(LONG_RECORDING).strip()
    http = session_of(server.start("--no-worker"))

    def get(address, **headers):
        answer = http.get(address, headers=headers, stream=True, timeout=PATIENCE_SECONDS)
        return paused.enter_context(answer)

    with ExitStack() as paused:
        players = [get(f"{sample}audio/", Range="bytes=5-") for _ in range(WEB_THREADS + 1)]
        assert {each.status_code for each in players} == {206}
        whole = [get(f"{sample}audio/").status_code for _ in range(WEB_THREADS)]
        # From a bucket, each of these needs a thread.
        served = MOST_LONG_DOWNLOADS if "HEARKEN_S3_BUCKET" in server.variables else WEB_THREADS
        assert whole == [200] * served + [503] * (WEB_THREADS - served)
        assert get(sample).ok
        resumed = players[0]
        assert resumed.content[:3] == bytes([5, 6, 7])
        assert resumed.headers["Content-Range"] == f"bytes 5-{4 + len(resumed.content)}/{SIZE}"
    wait_until(lambda: http.get(f"{sample}audio/").ok)
