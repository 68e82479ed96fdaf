"""A visitor's own log, from the drop to the result, in real Pyodide."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import banditlab
from tests.browser.driving import (
    enter,
    experiment,
    link,
    native_means,
    open_lab,
    press,
    run,
    saved,
    settle,
    show,
    shown_means,
)
from tests.browser.test_accessibility import assert_usable, tab_to

MARKUP = "<img src=x onerror=alert(1)>"
DROP = """(zone, [name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
QUICK = experiment("ucb1", "ts", rounds=None, interval=False)


def messy_export():
    rows = [
        f"{visit};{['Café', MARKUP, '=1+1'][visit % 3]};{'Won' if visit % 7 <= visit % 3 else 'lost'};{visit},50 €"
        for visit in range(630)
    ]
    lines = ["Spring test", "", "ID; Variant ;Outcome;Revenue", *rows, ";;;", "Total;;;9,00 €"]
    return "\r\n".join(lines).encode("cp1252")


def own_log(page, base_url):
    lab = open_lab(page, link(base_url, QUICK))
    show(lab, "Your log")
    return lab, lab.locator(".bl-own-log")


def drop(panel, name, data):
    panel.locator(".bl-drop").evaluate(DROP, [name, list(data)])


def test_a_messy_file_goes_from_drop_to_result(page, base_url, tmp_path):
    lab, panel = own_log(page, base_url)
    drop(panel, "spring.csv", messy_export())
    expect(panel.get_by_role("alert")).to_contain_text("'Outcome' or 'Revenue'")
    assert_usable(page)
    panel.get_by_label("Reward column").select_option("Outcome")
    expect(panel.get_by_role("alert")).to_contain_text("holds words")
    enter(panel, "Success value", "won")

    arms = panel.get_by_role("region", name="Arms of your log").locator("tbody tr")
    expect(arms).to_contain_text([f"{MARKUP}21028.6%", "=1+121042.9%", "Café21014.3%"])
    expect(panel.locator(".bl-left-out li")).to_have_text(
        ["Lines 1, 2: above the header.", "Line 634: an empty row.", "Line 635: a row of totals."]
    )
    assert_usable(page)

    run(lab)
    (tmp_path / "spring.csv").write_bytes(messy_export())
    options = {"reward": "Outcome", "success": "won"}
    source = {"kind": "file", "path": str(tmp_path / "spring.csv"), "options": options}
    assert shown_means(lab) == native_means(QUICK | {"source": source})
    assert lab.locator("img").count() == 0


def test_a_refused_file_can_be_replaced_under_the_same_name(page, base_url):
    _, panel = own_log(page, base_url)
    drop(panel, "log.csv", b"arm,reward\nA,1\nB,0\n")
    expect(panel).to_contain_text("2 events, 2 arms")
    drop(panel, "log.csv", b"<!DOCTYPE html><p>Sign in</p>")
    expect(panel.get_by_role("alert")).to_contain_text("a web page")
    expect(panel).not_to_contain_text("Health report")
    drop(panel, "log.csv", b"arm,reward\nA,1\nA,0\n")
    expect(panel).to_contain_text("2 events, 1 arm")


def test_the_guides_steps_by_keyboard(page, base_url):
    lab, panel = own_log(page, base_url)
    tab_to(panel.get_by_role("button", name="Try an example")).press("Enter")
    expect(panel).to_contain_text("12,000 events, 3 arms")
    keyboard = tab_to(panel.get_by_label("Conversion window"))
    keyboard.type("1d")
    keyboard.press("Enter")
    expect(panel).to_contain_text("Outcomes that came later count as 0")

    example = saved(panel, "Save the example")
    best = banditlab.read_log(example, window="1d").means.max()
    expect(panel.get_by_role("row", name=re.compile("^Free delivery"))).to_contain_text(f"{best:.1%}")
    tab_to(lab.locator("[data-action=run]")).press("Enter")
    settle(lab)
    source = {"kind": "file", "path": str(example), "options": {"window": "1d"}}
    assert shown_means(lab) == native_means(QUICK | {"source": source})


def test_a_million_events_with_a_hundred_arms(page, base_url, tmp_path):
    rng = np.random.default_rng(0)
    arms = rng.integers(100, size=1_000_000)
    clicks = rng.random(len(arms)) < arms / 200
    rows = (
        f"{1_700_000_000 + at},ad {arm},{click}\n"
        for at, (arm, click) in enumerate(zip(arms, clicks, strict=True))
    )
    (tmp_path / "large.csv").write_text("timestamp,arm,click\n" + "".join(rows))
    lab, panel = own_log(page, base_url)
    with page.expect_file_chooser() as chooser:
        press(panel, "Choose a file")
    chooser.value.set_files(tmp_path / "large.csv")
    expect(panel).to_contain_text("1,000,000 events, 100 arms")
    run(lab)
    assert shown_means(lab)["ts"] == pytest.approx(0.45, abs=0.05)
