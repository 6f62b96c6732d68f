"""Firefox and WebKit, by WebDriver. Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    JavascriptException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.server import PATIENCE_SECONDS, wait_until

FIREFOX_SETTINGS = {
    # A microphone that hums, and no question about it.
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    # The server is at an IP address, and nothing else should be reached.
    "network.dns.disabled": True,
}
WEBKIT_ARGUMENTS = ["--automation", "--enable-mock-capture-devices=true"]


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]}")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in FIREFOX_SETTINGS.items():
        options.set_preference(name, value)
    with loudspeaker() as address:
        variables = os.environ | {"PULSE_SERVER": address}
        service = webdriver.FirefoxService(program("geckodriver"), env=variables)
        with webdriver.Firefox(options, service) as driver:
            yield driver


@contextmanager
def webkit():
    executable, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit*/MiniBrowser")))
    for argument in WEBKIT_ARGUMENTS:
        options.add_argument(argument)
    with screen() as display:
        variables = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(executable, env=variables)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def loudspeaker():
    """A silent one. With none, Firefox never starts the clock that the level meter runs on."""
    with TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        modules = ["null-sink", f"native-protocol-unix socket={socket} auth-anonymous=1"]
        command = [program("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += [f"--load=module-{each}" for each in modules]
        with running(command, env={"HOME": folder, "XDG_RUNTIME_DIR": folder}):
            wait_until(socket.exists)
            yield f"unix:{socket}"


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with running(command, stdout=subprocess.PIPE) as server:
        yield f":{int(server.stdout.readline())}"


class Page:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(1360, 900)

    def wait(self, condition, what):
        passing = (StaleElementReferenceException, JavascriptException)
        waiting = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.1, passing)
        try:
            return waiting.until(lambda _: condition())
        except TimeoutException:
            shown = self.driver.execute_script("return document.body.innerText")
            at = self.driver.current_url
        pytest.fail(f"Gave up waiting for {what}. {at} says: {' '.join(shown.split())}")

    def find(self, selector):
        return self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def expect(self, selector, text):
        def is_there():
            return text in self.find(selector).get_property("innerText")

        self.wait(is_there, f"{text} in {selector}")

    def wait_for_audio(self, condition):
        script = f"const audio = document.querySelector('audio'); return {condition}"
        self.wait(lambda: self.driver.execute_script(script), condition)

    def press(self, name):
        path = f"//*[self::a or self::button][starts-with(normalize-space(), '{name}')]"

        def usable():
            found = self.driver.find_elements(By.XPATH, f"{path}[not(@aria-disabled='true')]")
            return next((each for each in found if each.is_displayed()), None)

        # Until its script has run, a form would be sent in the plain way.
        self.wait(lambda: usable() and self.is_loaded(), name)
        # A click goes to a place, which a busy WebKit may not yet have scrolled the button to.
        self.wait(usable, name).send_keys(webdriver.Keys.ENTER)

    def is_loaded(self):
        return self.driver.execute_script("return document.readyState") == "complete"

    def keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder, f"{name}-{self.driver.name}.png"))
