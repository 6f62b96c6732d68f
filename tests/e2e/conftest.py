import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import PATIENCE_SECONDS

QUIET_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# It beeps.
FAKE_MICROPHONE = ["--use-fake-device-for-media-stream"]


# Not for the whole session: Playwright's event loop would stop Django's tests using the database.
@pytest.fixture(scope="module")
def browser():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert executable, "Install Chromium, or give its path in CHROMIUM."
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=executable, args=QUIET_NETWORK + FAKE_MICROPHONE
        )


@pytest.fixture
def page(browser):
    """A page whose test fails if a script throws or the content security policy is broken."""
    context = browser.new_context(
        viewport={"width": 1360, "height": 900}, timezone_id="Europe/Dublin"
    )
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults
