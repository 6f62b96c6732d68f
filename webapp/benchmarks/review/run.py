import socket
import threading
from collections.abc import Sequence
from statistics import median

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.test import Client
from django.urls import reverse
from playwright.sync_api import sync_playwright
from waitress.server import create_server

from ml.editing.edits import Action
from webapp.benchmarks.review import samples, script
from webapp.review.models import LoggedEdit

MOST_KEYS_AN_EVENT = 2
USABLE_WITHIN_MS = 1500
EDIT_WITHIN_MS = 100
OPENINGS = 5
EDITS = 30


def bench_review(chromium: str) -> bool:
    """Prints each figure beside its target, and says whether all were met."""
    call_command("migrate", verbosity=0)
    session = samples.make_session()
    short = samples.make_sample(session, samples.made_up_draft(3), reviewed_share=0)
    hour = samples.made_up_draft(60)
    long = samples.make_sample(session, hour, reviewed_share=0.5)
    client = Client()
    client.force_login(samples.clinician_of(session))
    listener = socket.create_server(("127.0.0.1", 0))
    server = create_server(get_wsgi_application(), sockets=[listener])
    threading.Thread(target=server.run, daemon=True).start()
    site = f"http://127.0.0.1:{listener.getsockname()[1]}"

    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=chromium).new_context(
            viewport={"width": 1360, "height": 900}
        )
        name = settings.SESSION_COOKIE_NAME
        context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        page = context.new_page()
        keys = script.keys_to_review(page, site + reverse("review", args=[short.pk]))
        openings = script.opening_times_ms(page, site + reverse("review", args=[long.pk]), OPENINGS)
        edits = script.edit_times(page, EDITS)

    decided = LoggedEdit.objects.filter(review__sample=short, edit__action=Action.CHANGE_EVENT)
    keys_each = keys / decided.count()
    print(f"3 minutes, rule-made: {decided.count()} events decided with {keys} keys")
    print(f"  keys an event: {keys_each:.2f} (target {MOST_KEYS_AN_EVENT})")
    print(f"1 hour, rule-made: {len(hour.words):,} words, {len(hour.events)} events, half reviewed")
    met = [
        keys_each <= MOST_KEYS_AN_EVENT,
        _report("page usable", openings, USABLE_WITHIN_MS),
        _report("edit in the transcript", [edit.transcript_ms for edit in edits], EDIT_WITHIN_MS),
        _report("edit saved and in the totals", [edit.totals_ms for edit in edits], EDIT_WITHIN_MS),
    ]
    print("Every target was met." if all(met) else "A target was missed.")
    return all(met)


def _report(name: str, times_ms: Sequence[float], target_ms: int) -> bool:
    print(
        f"  {name}: median {median(times_ms):.0f} ms, "
        f"slowest of {len(times_ms)} {max(times_ms):.0f} ms (target {target_ms})"
    )
    return median(times_ms) <= target_ms
