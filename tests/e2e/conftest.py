import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.e2e.steps import PHONE
from tests.server import PATIENCE_SECONDS

QUIET_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# It beeps.
FAKE_MICROPHONE = ["--use-fake-device-for-media-stream"]


# Not for the whole session: Playwright's event loop would stop Django's tests using the database.
@pytest.fixture(scope="module")
def launch():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert executable, "Install Chromium, or give its path in CHROMIUM."
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield lambda *more: playwright.chromium.launch(
            executable_path=executable, args=[*QUIET_NETWORK, *FAKE_MICROPHONE, *more]
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@contextmanager
def watched_page(browser, **options):
    """A page whose test fails if a script throws or the content security policy is broken."""
    context = browser.new_context(timezone_id="Europe/Dublin", **options)
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page(browser):
    with watched_page(browser, viewport={"width": 1360, "height": 900}) as page:
        yield page


@pytest.fixture
def phone_hearing(launch):
    """Gives a phone's page whose microphone plays a WAV file, from its start at each use."""
    with ExitStack() as stack:

        def phone(wav):
            browser = launch(f"--use-file-for-fake-audio-capture={wav}")
            stack.callback(browser.close)
            options = {"viewport": PHONE, "has_touch": True, "permissions": ["microphone"]}
            return stack.enter_context(watched_page(browser, **options))

        yield phone
