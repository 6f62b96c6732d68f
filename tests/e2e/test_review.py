"""The review desk, on a made-up conversation: 3 stutters, a filler and a suggestion."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.e2e.steps import PHONE, follow, inspect, press, wait_for_audio
from tests.server import ADMIN, CHECKOUT, PATIENCE_SECONDS, Server

pytestmark = pytest.mark.e2e


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("review"))
    environment = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": server.data}
    seed = [sys.executable, "-m", "tests.e2e.review_samples"]
    paths = subprocess.check_output(seed, cwd=CHECKOUT, env=environment, text=True).split()
    try:
        server.start()
        yield [server.url + path for path in paths]
    finally:
        server.close()


@pytest.fixture
def colleague(browser):
    """Another person's page, on a touch screen."""
    context = browser.new_context(viewport={"width": 1360, "height": 900}, has_touch=True)
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    yield page
    context.close()
    assert not faults


def sign_in(page, address, role="admin"):
    page.goto(address)
    page.get_by_label("Email").fill(f"{role}@clinic.example")
    page.get_by_label("Password").fill(ADMIN["password"])
    with page.expect_navigation():
        page.keyboard.press("Enter")


def keys(page, sequence):
    for key in sequence.split():
        page.keyboard.press(key)


def tab_to(page, control):
    for _ in range(120):
        if control.evaluate("(control) => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key does not reach {control}")


def expect_totals(page, text):
    expect(page.locator("#saved")).to_have_text("All saved")
    expect(page.locator("#totals")).to_contain_text(text)


def letter(page, event):
    return page.locator(f"[data-event={event}]")


def test_a_clinician_goes_from_draft_to_signed_pdf_by_keyboard_alone(page, colleague, samples):
    sign_in(page, samples[0])
    inspect(page, "results-voices")
    tab_to(page, page.get_by_role("link", name="Review", exact=True))
    with page.expect_navigation():
        keys(page, "Enter")
    inspect(page, "desk-voices")
    keys(page, "c Enter Tab Enter")
    expect(page.locator("#who-answer")).to_have_text("Voice 1 is the patient.")
    keys(page, "j")
    expect(page.locator("#announcer")).to_contain_text("“I I” Word repetition")
    wait_for_audio(page, "audio.currentTime > 3.2 && audio.paused")

    keys(page, "a")
    keys(page, "+ t b Space Escape a")
    expect(letter(page, "e2")).to_have_text("S×3+ ✓")
    expect(page.locator("#announcer")).to_contain_text("“sand”")
    keys(page, "x a" + 4 * " ArrowLeft" + " v" + 4 * " ArrowRight")
    expect(page.locator("#progress")).to_have_text("No marks left to check")
    expect_totals(page, "3 of 212 syllables")
    keys(page, "ArrowRight 4 . > ArrowRight e")
    page.keyboard.type("after")
    keys(page, "Enter i")
    page.keyboard.type("that,")
    keys(page, "Enter")
    expect_totals(page, "4 of 214 syllables")
    keys(page, "Control+z")
    expect_totals(page, "4 of 213 syllables")
    keys(page, "Shift+U ArrowRight ArrowRight Delete ArrowRight Shift+ArrowRight q f")
    expect_totals(page, "4 of 211 syllables")
    keys(page, "j")
    inspect(page, "desk")

    with page.expect_navigation():
        keys(page, "g")
    expect(page.get_by_text("Preschool signs")).to_be_visible()
    inspect(page, "sign-off")
    tab_to(page, page.get_by_label("Broken words", exact=True))
    keys(page, "Space Tab Tab ArrowDown ArrowDown Tab")
    page.keyboard.type("Mostly easy repetitions.")
    tab_to(page, page.get_by_role("button", name="Sign as"))
    with page.expect_navigation():
        keys(page, "Enter")
    expect(page.get_by_text("Signed by Test admin", exact=True)).to_be_visible()
    inspect(page, "results-signed")
    tab_to(page, page.get_by_role("link", name="Report and other exports"))
    with page.expect_navigation():
        keys(page, "Enter")
    tab_to(page, page.get_by_label("The family or patient"))
    keys(page, "ArrowDown ArrowDown")
    tab_to(page, page.get_by_role("button", name="Download the PDF"))
    with page.expect_download() as download:
        keys(page, "Enter")
    report = " ".join(sheet.extract_text() for sheet in PdfReader(download.value.path()).pages)
    for expected in ["Test admin", "Borderline", "Mostly easy repetitions.", "211"]:
        assert expected in report
    assert "DRAFT" not in report

    page.goto(samples[0])
    press(page, "Ask for a second rating")
    expect(page.get_by_text("Waiting for Test rater")).to_be_visible()
    sign_in(colleague, samples[0], "rater")
    expect_totals(colleague, "0 of 212 syllables")
    press(colleague, "Voice 1 is the patient")
    colleague.on("dialog", lambda dialog: dialog.accept())
    keys(colleague, "g")
    expect(colleague.get_by_text("Where they differ")).to_be_visible()
    inspect(colleague, "agreement")


def test_edits_made_offline_outlive_the_page_and_are_applied_once(page, samples):
    sign_in(page, f"{samples[1]}review/")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Voice 1 is the patient")
    expect_totals(page, "3 of 12 syllables")
    keys(page, "j")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/edits/*", lose_the_answer)
    keys(page, "i")
    page.keyboard.type("once")
    keys(page, "Enter")
    expect(page.locator("#saved")).to_have_text("1 not saved yet")
    page.unroute_all(behavior="wait")
    page.context.set_offline(True)
    letter(page, "e2").click()
    keys(page, "x j x u")
    expect(letter(page, "e2")).to_have_attribute("data-verdict", "rejected")
    expect(letter(page, "e3")).to_have_attribute("data-verdict", "open")
    expect(page.locator("#problem")).to_contain_text("kept in this browser")

    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(f"{samples[1]}sign/")
    expect(page.locator("#unsent")).to_be_visible()
    page.goto(f"{samples[1]}review/")
    expect_totals(page, "2 of 13 syllables")
    expect(page.locator("#transcript")).to_contain_text("once saw a ball")
    keys(page, "Shift+U")
    expect_totals(page, "1 of 13 syllables")
    assert page.evaluate("localStorage.length") == 0


def test_two_clinicians_edit_at_once_and_lose_nothing(page, colleague, samples):
    sign_in(page, f"{samples[2]}review/")
    sign_in(colleague, f"{samples[2]}review/", "clinician")
    colleague.set_viewport_size(PHONE)
    colleague.context.set_offline(True)
    colleague.locator("[data-word=w20]").tap()
    colleague.get_by_role("button", name="Accept").tap()
    colleague.locator("[data-word=w8]").tap()
    colleague.get_by_role("button", name="Prolongation").tap()
    page.locator("[data-word=w8]").click()
    keys(page, "Shift+I")
    page.keyboard.type("just")
    keys(page, "Enter j x")
    expect_totals(page, "2 of 13 syllables")
    colleague.context.set_offline(False)
    for each in (colleague, page):
        expect_totals(each, "4 of 13 syllables")
        expect(each.locator("#transcript")).to_contain_text("just sawP ✓ a ball")
    colleague.get_by_role("button", name="Undo").tap()
    expect_totals(page, "3 of 13 syllables")
    expect(letter(page, "e2")).to_have_attribute("data-verdict", "rejected")


def test_a_clinician_swaps_voices_loops_an_event_and_drags_its_edge(page, samples):
    sign_in(page, f"{samples[3]}review/")
    press(page, "Voice 2 is the patient")
    expect_totals(page, "1 of 5 syllables")
    keys(page, "c")
    press(page, "Voice 1 is the patient")
    keys(page, "f")
    expect(page.locator("#subject")).to_contain_text("“sand”")
    keys(page, "z z")
    handle = page.locator("[data-edge=end]").bounding_box()
    ms_per_px = 2000 / page.locator("#close-up").bounding_box()["width"]
    page.mouse.move(handle["x"] + 1, handle["y"] + 20)
    page.mouse.down()
    page.mouse.move(handle["x"] + 500 / ms_per_px, handle["y"] + 20, steps=3)
    page.mouse.up()
    assert float(page.input_value("#end")) == pytest.approx(6.9, abs=0.02)
    expect_totals(page, "1.0 s")

    page.evaluate("document.querySelector('audio').onseeking = () => (window.seeks += 1)")
    page.evaluate("window.seeks = 0")
    keys(page, "l d")
    wait_for_audio(page, "window.seeks > 2 && audio.playbackRate === 0.75")
    keys(page, "Space")
    video = "document.querySelector('video')"
    in_step = f"Math.abs({video}.currentTime - audio.currentTime) < 0.2"
    wait_for_audio(page, f"audio.paused && {video}.videoWidth && {in_step}")
    keys(page, "?")
    inspect(page, "desk-video")


def test_a_typed_transcript_is_reviewed_without_a_player(page, samples):
    sign_in(page, f"{samples[4]}review/")
    keys(page, "ArrowRight 3 r Space .")
    expect_totals(page, "1 of 3 syllables")
    expect(page.locator(".highlight")).to_have_text("we we weW×2 ✓")
    keys(page, "n")
    expect_totals(page, "0 of 3 syllables")
    keys(page, "h Delete")
    expect_totals(page, "not measured")
    keys(page, "i")
    page.keyboard.type("banana")
    keys(page, "Enter y 2 Enter")
    expect_totals(page, "0 of 2 syllables")


def test_notes_outlive_a_visit_to_the_review_and_only_the_button_signs(page, samples):
    sign_in(page, f"{samples[5]}review/")
    expect_totals(page, "Only one voice was found")
    inspect(page, "desk-one-voice")
    press(page, "Only the patient’s words are counted")
    expect_totals(page, "Above the usual threshold")
    page.get_by_role("link", name="Sign off").click()
    narrative = page.get_by_label("Narrative")
    narrative.fill("Long blocks,\nwith tension.")
    page.get_by_label("Beginning stuttering").check()
    page.get_by_label("Beginning stuttering").press("Enter")
    follow(page, "Back to the review")
    expect_totals(page, "18 of 300 syllables")
    expect(page.get_by_text("Edits here make an amendment")).to_have_count(0)
    keys(page, "j x")
    expect_totals(page, "17 of 300 syllables")
    page.get_by_role("link", name="Sign off").click()
    expect(narrative).to_have_value("Long blocks,\nwith tension.")
    page.get_by_label("Yes, count these 17 stutters unchecked").check()
    page.get_by_role("button", name="Sign as").dblclick()
    for expected in ("Signed by Test admin", "Beginning stuttering", "with tension."):
        expect(page.locator("main")).to_contain_text(expected)
    expect(page.get_by_text("nothing was signed")).to_have_count(0)
    page.wait_for_load_state()
    assert "with tension" not in page.evaluate("JSON.stringify(sessionStorage)")

    follow(page, "Amend")
    expect_totals(page, "17 of 300 syllables")
    letter(page, "e1").click()
    keys(page, "x")
    expect_totals(page, "16 of 300 syllables")
    page.get_by_text("More", exact=True).click()
    follow(page, "Results")
    follow(page, "Discard it")
    inspect(page, "discard")
    press(page, "Discard the amendment")
    expect(page.get_by_text("The amendment was discarded.")).to_be_visible()


def listen_until(page, seconds):
    """Stops at just that moment, so that a busy machine cannot make a key late."""
    wait_for_audio(
        page, f"audio.currentTime >= {seconds} && (audio.pause(), audio.currentTime = {seconds})"
    )


def test_one_listen_marks_rejects_and_says_what_was_not_heard(page, samples):
    page.set_viewport_size({"width": 1280, "height": 680})
    sign_in(page, f"{samples[-1]}review/")
    press(page, "Voice 1 is the patient")
    expect_totals(page, "3 of 22 syllables")
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    for name in ("Sign off", "Mark", "Reject"):
        expect(page.get_by_role("link" if " " in name else "button", name=name)).to_be_in_viewport()
    assert page.locator("main :is(button, input, select):visible").count() <= 8
    expect(page.locator(".doubtful")).to_have_text("swim")
    outcome, progress = page.locator("#outcome"), page.locator("#progress")
    expect(progress).to_have_text("3 marks to hear")

    keys(page, "Space")
    listen_until(page, 5.8)
    played_from = "(({ played }) => played.start(played.length - 1))"
    assert page.locator("audio").evaluate(played_from) == pytest.approx(2.2, abs=0.05)
    keys(page, "x")
    expect(outcome).to_have_text("Rejected “ball”: sound repetition")
    keys(page, "g")
    expect(page.locator("#unchecked")).to_contain_text("1 drafted stutter has not been heard")
    inspect(page, "sign-off-unheard")
    follow(page, "check it first")

    expect(outcome).to_contain_text("go on from the first part that you have not heard")
    keys(page, "Space")
    listen_until(page, 10.2)
    page.keyboard.down("m")
    keys(page, "Space")
    listen_until(page, 12.2)
    page.keyboard.up("m")
    expect(outcome).to_have_text("Marked “sea”: sound repetition, 2.0 s")
    expect_totals(page, "3 of 22 syllables")
    inspect(page, "desk-listening")
    page.evaluate("document.querySelector('audio').currentTime = 9")
    keys(page, "5")
    expect(outcome).to_have_text("Marked “big”: block")
    expect_totals(page, "4 of 22 syllables")
    keys(page, "u")
    expect_totals(page, "3 of 22 syllables")
    keys(page, "u")
    expect_totals(page, "2 of 22 syllables")
    keys(page, "Shift+U")
    expect_totals(page, "3 of 22 syllables")
    inspect(page, "desk-selected")

    keys(page, "Space")
    expect(outcome).to_have_text("You have heard it all.")
    keys(page, "g")
    expect(page.locator("#unchecked")).to_have_count(0)
    page.get_by_role("button", name="Sign as").click()
    expect(page.locator("main")).to_contain_text("Test admin heard all of the patient’s part")
