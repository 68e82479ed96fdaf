"""axe-core's rules, the keyboard and a phone's width."""

import pytest
from playwright.sync_api import expect

from scripts.toolchain import NODE_MODULES
from tests.browser.driving import (
    editor,
    experiment,
    link,
    native_means,
    open_lab,
    run,
    settle,
    show,
    shown_means,
)

DESKTOP, PHONE = {"width": 1360, "height": 900}, {"width": 375, "height": 740}
LOOKS = pytest.mark.parametrize(
    ("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)], ids=["light", "dark-phone"]
)


def assert_usable(page):
    page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text("utf-8"))
    violations = page.evaluate("axe.run({ resultTypes: ['violations'] }).then(report => report.violations)")
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    assert {violation["id"]: [node["html"] for node in violation["nodes"]] for violation in serious} == {}
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@LOOKS
def test_no_view_of_the_lab_has_a_serious_violation(new_page, base_url, scheme, viewport):
    page = new_page(color_scheme=scheme, viewport=viewport)
    described = experiment(
        "se", "dats", {"name": "ts", "switches": ["tuned_priors"]}, delays=[{"kind": "fixed", "value": 20}]
    )
    lab = open_lab(page, link(base_url, described))
    assert_usable(page)
    run(lab)
    lab.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    assert_usable(page)
    lab.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = false)")
    signs = {
        "Look inside": "tr[data-arm]",
        "Your log": ".bl-drop",
        "Your policy": ".cm-line",
        "Share": ".bl-code",
    }
    for view, sign in signs.items():
        show(lab, view)
        lab.locator(sign).first.wait_for()
        assert_usable(page)
    show(lab, "Sweep")
    run(lab)
    assert_usable(page)


@LOOKS
@pytest.mark.parametrize("path", ["index.html", "methods/ts.html", "methods/quirk-costs.html"])
def test_pages_with_widgets_have_no_serious_violation(new_page, base_url, scheme, viewport, path):
    page = new_page(color_scheme=scheme, viewport=viewport)
    page.goto(base_url + path)
    page.locator("[data-lab-state]").first.wait_for()
    assert_usable(page)


def tab_to(target):
    for _ in range(150):
        if target.evaluate("element => element === document.activeElement"):
            return target.page.keyboard
        target.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def test_the_keyboard_alone_sets_up_runs_and_explores_a_race(page, base_url):
    lab = open_lab(page, link(base_url, experiment("ucb1", "se")))
    keyboard = tab_to(lab.get_by_label("Seed"))
    keyboard.type("9")
    for button in ("Add Packet loss", "Remove SE", "Run the race"):
        tab_to(lab.get_by_role("button", name=button)).press("Enter")
    settle(lab)
    assert shown_means(lab) == native_means(
        experiment("ucb1", seed=9, delays=[{"kind": "loss", "value": 0.3}])
    )

    tab_to(lab.get_by_role("radio", name="Mean reward")).press("ArrowRight")
    expect(lab.get_by_role("img", name="Total regret")).to_be_visible()
    tab_to(lab.get_by_role("button", name="Look inside UCB1")).press("Enter")
    tab_to(lab.get_by_role("slider")).press("End")
    expect(lab.locator(".bl-story")).to_contain_text("Round 600")

    tab_to(lab.get_by_role("tab", name="Look inside")).press("End")
    keyboard.press("ArrowLeft")
    tab_to(editor(lab)).press("Escape")
    keyboard.press("Tab")
    expect(lab.get_by_role("button", name="Save as a file")).to_be_focused()
