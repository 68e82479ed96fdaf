"""What a visitor downloads, when, and that it is all of one build."""

import re

from playwright.sync_api import expect

from scripts.benchmarks.startup import download_bytes
from scripts.toolchain import digest
from tests.browser.driving import link, shown_means
from tests.platform.lab import expect_state, experiment, press, run_to_end


def binaries(host):
    return [path for path in host.requests if path.endswith(".bin")]


def test_the_first_download_is_at_most_nine_megabytes(browser, base_url):
    assert 5e6 < download_bytes(browser, base_url) <= 9e6


def test_the_runtime_loads_only_when_wanted_and_only_once(page, host):
    for name in ("index", "lab", "methods/ucb1"):
        page.goto(f"{host.url}{name}.html", wait_until="networkidle")
        expect_state(page, "idle")
    assert binaries(host) == []

    page.goto(link(host.url, experiment()))
    run_to_end(page)
    first = binaries(host)
    assert len(first) == len(set(first)) == 5
    page.goto(f"{host.url}methods/ts.html")
    press(page)
    expect(page.locator("tr[data-policy]").first).to_be_visible()
    assert binaries(host) == first


def test_every_lab_file_is_named_by_its_content(site):
    files = [path for path in (site / "assets/lab").iterdir() if not path.name.endswith(".bin.js")]
    assert len(files) > 10
    assert [path.name for path in files if path.suffixes[-2] != f".{digest(path.read_bytes())}"] == []


def test_pages_load_no_script_or_style_without_a_hash(site):
    sources = {
        source
        for path in site.rglob("*.html")
        for source in re.findall(r'(?:<script src|"stylesheet" href)="([^"]+)"', path.read_text("utf-8"))
    }
    unhashed = {source.rpartition("/")[2] for source in sources if not re.search(r"\.[0-9a-f]{8,}\.", source)}
    assert len(sources) > 5
    assert unhashed <= {"_mkdocstrings.css"}


def test_a_page_that_outlives_a_deployment_asks_for_a_reload(page, host):
    page.goto(f"{host.url}methods/ucb1.html")
    # The new build's wheel has another name, so the one that this page knows is gone.
    host.faults["/lab/banditlab."] = lambda handler, _: handler.send_error(404)
    press(page)
    expect(page.get_by_role("alert").first).to_contain_text("reload the page")
    assert shown_means(page) == {}
