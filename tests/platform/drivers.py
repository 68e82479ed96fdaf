"""Chromium, Firefox and WebKit behind one small interface: `open(url)` and `evaluate(function, argument)`."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from scripts.toolchain import TOOLS


class PlaywrightDriver:
    def __init__(self, page):
        self.open, self.evaluate = page.goto, page.evaluate


class SeleniumDriver:
    def __init__(self, driver):
        driver.set_script_timeout(110)
        self.driver, self.open = driver, driver.get

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)


def installed(*names):
    """The first of these programs that there is. Without one, the test is reported as not run."""
    path = os.pathsep.join([os.environ["PATH"], str(TOOLS / "ci/bin")])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    if not found:
        pytest.skip(f"NOT RUN: this browser's tests need {names[0]} on the PATH")
    return found


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr", "firefox")
    options.add_argument("-headless")
    # The tests use addresses only, and this keeps Firefox from calling home.
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, FirefoxService(installed("geckodriver"))) as driver:
        yield SeleniumDriver(driver)


@contextmanager
def webkit():
    program = installed("WebKitWebDriver")
    command = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = WebKitService(program, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield SeleniumDriver(driver)
        finally:
            screen.terminate()
