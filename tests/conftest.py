"""Settings for every test, and the fixtures that browser and platform tests share."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from scripts.website.build import build
from scripts.website.chromium import launch
from scripts.website.server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Generous, because Python has to start in the page and the machine may be busy.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that cannot run on this machine")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Not run, and --no-skips is on. {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the built site: $LAB_SITE, or a fresh strict build."""
    if built := os.environ.get("LAB_SITE"):
        return Path(built).resolve()
    folder = tmp_path_factory.mktemp("built") / "site"
    try:
        build(folder)
    except SystemExit as failure:
        pytest.fail(str(failure), pytrace=False)
    return folder


@pytest.fixture(scope="session")
def base_url(site):
    """The site's address, ending in /bandit-lab/."""
    with serving(site) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page_errors():
    """Uncaught errors of this test's pages. Any left in the list fail the test."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def new_page(browser, page_errors):
    """Opens a page as a new visitor: `new_page(viewport=..., color_scheme=..., ...)`.

    The test fails if the page asks any origin but its own for anything.
    """
    contexts, foreign = [], []

    def check(request):
        own = "/".join(request.frame.page.url.split("/")[:3]) + "/"
        home = "file://" if own.startswith("file:") else own
        local = ("file://", "http://127.0.0.1:") if request.is_navigation_request() else (home,)
        if not request.url.startswith((*local, "data:", "blob:")):
            foreign.append(request.url)

    def open_page(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", check)
        context.on("weberror", lambda problem: page_errors.append(problem.error))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert foreign == []


@pytest.fixture
def page(new_page):
    return new_page()
