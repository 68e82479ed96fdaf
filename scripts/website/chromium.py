"""The Chromium that tests and benchmarks drive."""

import os

from playwright.sync_api import Browser, Playwright

from scripts.toolchain import BROWSERS, system_chromium

# Playwright reads this when it starts, to find the browser that set-up downloaded.
os.environ["PLAYWRIGHT_BROWSERS_PATH"] = str(BROWSERS)


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=system_chromium(), args=["--disable-quic"])
