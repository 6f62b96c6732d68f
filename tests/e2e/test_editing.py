"""Correcting words, voices and tasks in a browser."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.e2e.steps import follow, inspect, press, wait_for_draft
from tests.e2e.test_review import expect_totals, keys, sign_in
from tests.server import CHECKOUT

pytestmark = pytest.mark.e2e


def word(page, id_):
    return page.locator(f"[data-word={id_}]")


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_a_clinician_corrects_words_voices_tasks_and_a_transcripts_speaker(page, server):
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.editing_samples"]
    path = subprocess.check_output(seed, cwd=CHECKOUT, env=environment, text=True).strip()
    server.start()
    sign_in(page, server.url + path)

    press(page, "Count voice 3 too")
    follow(page, "Change the patient’s voices")
    expect(page.locator("#who-answer")).to_have_text("Voices 1 and 3 are the patient.")
    expect_totals(page, "1 of 12 syllables")
    inspect(page, "editing-voices")
    press(page, "Voice 1 is the patient")
    expect_totals(page, "1 of 10 syllables")

    word(page, "w8").dblclick()
    expect(page.get_by_label("As said")).to_be_focused()
    enter(page, "p-p-p-people")
    expect_totals(page, "2 of 10 syllables")
    expect(page.locator("#transcript")).to_contain_text("p- p- p- peopleS×3")
    word(page, "w6").click()
    keys(page, "Delete")
    expect(page.locator("#transcript")).to_contain_text("I IW saw")
    word(page, "w9").click()
    word(page, "w11").click(modifiers=["Shift"])
    keys(page, "e")
    expect(page.get_by_label("As said")).to_have_value("um the sand")
    enter(page, "on the sssand")
    expect_totals(page, "3 of 11 syllables")
    inspect(page, "editing-retyped")
    keys(page, "u")
    expect_totals(page, "2 of 10 syllables")
    word(page, "w15").dblclick()
    page.keyboard.type("not kept")
    keys(page, "Escape")
    page.context.set_offline(True)
    keys(page, "Shift+I")
    enter(page, "w-w-")
    expect(page.locator("#transcript")).to_contain_text("was w-w- warm")
    page.context.set_offline(False)
    expect_totals(page, "3 of 10 syllables")

    page.get_by_text("More", exact=True).click()
    follow(page, "Split into tasks")
    page.get_by_label("The line that begins").select_option(label="0:04 the sea was warm")
    page.get_by_role("group", name="from there on").get_by_label("Reading").check()
    expect(page.get_by_label("Passage", exact=True).last).to_be_visible()
    inspect(page, "editing-split")
    press(page, "Split the recording")
    expect(page.locator(".task")).to_contain_text(["2 of 6 syllables", "1 of 4 syllables"])
    inspect(page, "editing-session")
    follow(page, "visit.wav, 0:04 to the end")
    inspect(page, "editing-part")
    follow(page, "Correct the task")
    page.get_by_label("Monologue").check()
    page.get_by_label("Reason").fill("It was told, and not read")
    inspect(page, "editing-task")
    press(page, "Correct the task")
    expect(page.get_by_role("heading", level=1)).to_contain_text("monologue")

    follow(page, "Add another sample")
    page.get_by_label("Or type or paste").fill("Ann: Tell me about the park.\nSam: I I ran.")
    expect(page.get_by_text("Hearken cannot be sure")).to_be_visible()
    press(page, "Analyse")
    wait_for_draft(page)
    follow(page, "Choose another speaker")
    page.get_by_role("radio", name="Sam").check()
    inspect(page, "editing-speaker")
    press(page, "Count this speaker")
    expect(page.get_by_text("1 of 2 syllables")).to_be_visible()
