"""A clinician pastes a meeting's transcript."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests import layouts
from tests.e2e.steps import (
    add_patient,
    follow,
    inspect,
    press,
    set_up,
    start_session,
    wait_for_draft,
)

pytestmark = pytest.mark.e2e

TALK = [
    ("Jo Example", "What did you do at the weekend, and who did you go with?"),
    ("Kitchen iPad", "We we went to the f-f-farm."),
    ("Jo Example", "And what did you see there?"),
    ("Kitchen iPad", "A big, um, sssheep."),
]
TIDY = [
    *TALK[:1],
    ("Kitchen iPad", "We went to the farm."),
    *TALK[2:3],
    ("Kitchen iPad", "A sheep."),
]


def test_the_page_shows_what_will_be_counted_before_it_counts(server, page):
    set_up(page, server.start())
    add_patient(page, "Test Child", date.today() - timedelta(days=1600))
    start_session(page)
    box = page.get_by_label("Or type or paste")
    box.fill('{"speaker": "Jo", "text": "we go"}')
    expect(page.locator("#preview")).to_contain_text("not understood")

    box.fill(layouts.content("teams-pane.txt", TALK).decode())
    page.get_by_role("button", name="Analyse").dblclick()
    expect(page.get_by_text("Hearken cannot be sure")).to_be_visible()
    expect(page.get_by_role("button", name="Analyse")).to_be_enabled()
    page.get_by_role("radio", name="Kitchen iPad").check()
    expect(page.locator(".counted dd")).to_have_text([TALK[1][1], TALK[3][1]])
    expect(page.get_by_role("radio", name="Kitchen iPad")).to_be_focused()
    expect(page.get_by_role("radio", name="Yes")).to_be_checked()
    inspect(page, "transcript-preview")
    press(page, "Analyse")
    wait_for_draft(page)
    expect(page.get_by_text("3 of 8 syllables")).to_be_visible()

    follow(page, "Add another sample")
    file = {"name": "a.docx", "mimeType": "", "buffer": layouts.content("teams.docx", TIDY)}
    page.get_by_label("Recording or transcript file").set_input_files(file)
    page.get_by_role("radio", name="Kitchen iPad").check()
    expect(page.locator(".counted dd").last).to_have_text("A sheep.")
    expect(page.get_by_role("radio", name="No Give no range")).to_be_checked()
    inspect(page, "transcript-preview-tidy")
    press(page, "Analyse")
    wait_for_draft(page)
    expect(page.get_by_text("taken as not verbatim").first).to_be_visible()
    inspect(page, "results-not-verbatim")
