"""What a clinician does in the browser."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.server import ADMIN

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
PHONE = {"width": 360, "height": 740}


def inspect(page, name):
    def check(width):
        found = Axe().run(page, options={"runOnly": WCAG_AA, "resultTypes": ["violations"]})
        assert not found.violations_count, f"{name}, {width}: {found.generate_report()}"

    look_at(page, name, check)


def look_at(page, name, check=lambda width: None):
    """The page fits both widths. SCREENSHOTS names a folder to keep pictures of them in."""
    page.wait_for_load_state()
    desktop = page.viewport_size
    for width, size in (("phone", PHONE), ("desktop", desktop)):
        page.set_viewport_size(size)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        check(width)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def double_tap(page, name):
    """The second tap lands on the recorder's next button. The page times it, so load cannot."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    button.evaluate(
        """async (button) => {
            button.click();
            await new Promise((resolve) => setTimeout(resolve, 150));
            document.querySelector('[data-do]:not([hidden])')?.click();
        }"""
    )


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def open_inbox(page):
    """Its link's name ends in a count."""
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Inbox").click()


def choose(page, menu, name):
    """Follow a link that is in a menu."""
    link = page.locator(".menu a").get_by_text(name, exact=True).first
    link.locator("xpath=ancestor::details[1]/summary").filter(has_text=menu).click()
    link.click()


def set_up(page, server):
    page.goto(server.set_up_link)
    page.get_by_label("Your name").fill(ADMIN["name"])
    page.get_by_label("Email").fill(ADMIN["email"])
    page.get_by_label("Password").fill(ADMIN["password"])
    page.get_by_label("Clinic name").fill("Test Clinic")
    page.get_by_label("Full models").check()
    press(page, "Create the clinic")
    expect(page.get_by_text("No sessions yet")).to_be_visible()


def add_patient(page, name, born):
    follow(page, "Add a patient")
    page.get_by_label("Full name").fill(name)
    page.get_by_label("Date of birth").fill(born.isoformat())
    page.get_by_label("Languages").fill("English")
    press(page, "Save patient")


def start_session(page):
    choose(page, "Add", "A session on another day")
    press(page, "Start session")
    page.wait_for_url("**/samples/new/")


def wait_for_draft(page, seconds=None):
    ended = page.locator(".notice.draft").or_(page.get_by_text("could not be analysed"))
    expect(ended).to_be_visible(timeout=seconds and seconds * 1000)
    assert "Unreviewed draft" in page.inner_text("main")
    page.wait_for_load_state()


def count_of(page, kind):
    return page.locator(f"[data-step-kind={kind}][data-step-class=stutter-like]")


def position_ms(page):
    return page.evaluate("document.querySelector('audio').currentTime * 1000")


def wait_for_audio(page, condition):
    page.evaluate(
        f"""async () => {{
            const audio = document.querySelector('audio');
            for (let tries = 0; tries < 6000; tries++) {{
                if ({condition}) return;
                await new Promise((resolve) => setTimeout(resolve, 20));
            }}
            throw new Error('gave up waiting');
        }}"""
    )
