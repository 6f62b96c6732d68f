"""The page of a sample that is being analysed."""

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import inspect, press
from tests.server import Visitor

pytestmark = pytest.mark.e2e

PART_DONE = """
from webapp.jobs import lifecycle
lifecycle.LEASE *= 100
lifecycle.renew(lifecycle.claim_next("transcript", "test"), "transcribing", 0.4, 185)
"""


def test_a_clinician_follows_an_analysis_cancels_it_and_starts_it_again(server, page):
    visitor = Visitor(server.start("--no-worker"))
    sample = visitor.add_transcript()
    cookies = [{"name": c.name, "value": c.value, "url": server.url} for c in visitor.http.cookies]
    page.context.add_cookies(cookies)
    page.goto(sample)
    expect(page.get_by_text("Waiting for the analysis worker")).to_be_visible()

    server.python(PART_DONE)
    expect(page.get_by_text("40% done. About 3 minutes left.")).to_be_visible()
    inspect(page, "analysing")

    press(page, "Cancel the analysis")
    expect(page.get_by_text("The analysis was cancelled")).to_be_visible()
    inspect(page, "cancelled")

    press(page, "Start it again")
    expect(page.get_by_text("Waiting for the analysis worker")).to_be_visible()
