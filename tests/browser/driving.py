"""Ways to work the pages as a visitor would, and the native answers to hold them to."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import banditlab

COURSE = {"kind": "builtin", "name": "course"}
MEANS = {"kind": "means", "means": [0.2, 0.8, 0.5]}


def experiment(*policies, source=MEANS, **settings):
    """A quick experiment. A policy is a name or a whole description."""
    specs = [{"name": policy} if isinstance(policy, str) else policy for policy in policies]
    return {"version": 1, "source": source, "policies": specs, "rounds": 600, "runs": 4} | settings


def link(base_url, described, **fields):
    return f"{base_url}lab.html#" + urlencode({"v": 1, "experiment": json.dumps(described)} | fields)


def experiment_in(address):
    return json.loads(parse_qs(urlsplit(address).fragment)["experiment"][0])


def native(described):
    return banditlab.run(described, allow_code=True).to_dict()


def native_means(described):
    results = native(described | {"interval": False})["results"]
    return pytest.approx({result["policy"]: result["mean_reward"] for result in results}, abs=1e-12)


def shown_means(root):
    rows = root.locator("tr[data-policy]").evaluate_all("rows => rows.map(row => ({ ...row.dataset }))")
    return {row["policy"]: float(row["mean"]) if "mean" in row else None for row in rows}


def settle(root, state="done"):
    """Waits for a run to end, and fails at once if it ends the wrong way."""
    expect(root).to_have_attribute("data-lab-state", re.compile("done|error"))
    assert root.get_attribute("data-lab-state") == state, root.get_by_role("alert").all_inner_texts()


def await_curves(root):
    """Waits for every policy's curve and mean, but not for the slow intervals."""
    expect(root.locator(".bl-run-bar [role=status]")).to_have_text(re.compile("Done|intervals"))


def run(root, state="done"):
    root.locator("[data-action=run]").click()
    settle(root, state)


def enter(root, label, text):
    field = root.get_by_label(label, exact=True)
    field.fill(str(text))
    field.press("Enter")
    return field


def press(root, name):
    root.get_by_role("button", name=name, exact=True).click()


def show(lab, view):
    lab.get_by_role("tab", name=view).click()


def unfold(root, summary):
    root.locator("summary", has_text=summary).first.click()


def open_lab(page, address):
    page.goto(address)
    lab = page.locator("bandit-lab[data-lab-state]")
    lab.wait_for()
    return lab


def saved(root, button):
    """The file that a button saves."""
    with root.page.expect_download() as download:
        press(root, button)
    return Path(download.value.path())


def shared_link(lab):
    show(lab, "Share")
    return lab.get_by_label("Link", exact=True).input_value()


def editor(lab):
    return lab.get_by_role("textbox", name="Your policy, in Python")


def write_policy(lab, code):
    show(lab, "Your policy")
    editor(lab).press("ControlOrMeta+a")
    lab.page.keyboard.insert_text(code)


def runtime_requests(page):
    """A list that fills with the runtime's files as the page asks for them."""
    requests = []
    page.on("request", lambda request: ".bin" in request.url and requests.append(request.url))
    return requests
