"""What the platform tests share: experiments, links to the lab, and the native answer to compare with."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import banditlab
from banditlab.web import handle

SCORES = """() => Object.fromEntries([...document.querySelectorAll("tr[data-policy][data-mean]")]
  .map((row) => [row.dataset.policy, Number(row.dataset.mean)]))"""

POLICY = """{preamble}
class FirstArm:
    def __init__(self, arms, rounds, rng): pass
    def update(self, arm, reward): pass
    def choose(self):
        {on_choose}
        return 0
"""


def experiment(*policies, **settings):
    specs = [{"name": policy} if isinstance(policy, str) else policy for policy in policies or ("ucb1", "ts")]
    source = {"kind": "builtin", "name": "course"}
    defaults = {"rounds": 300, "runs": 4, "seed": 1, "interval": False}
    return {"version": 1, "source": source, "policies": specs, **defaults, **settings}


def own_policy(preamble="", on_choose="pass"):
    """A visitor's policy that plays the first arm, with code of the test's around it."""
    return {"name": "custom", "code": POLICY.format(preamble=preamble, on_choose=on_choose)}


def lab_link(experiment):
    return "lab.html#" + urlencode({"v": 1, "experiment": json.dumps(experiment)})


def native_scores(experiment):
    results = banditlab.run(experiment, allow_code=True).to_dict()["results"]
    return pytest.approx({result["policy"]: result["mean_reward"] for result in results}, abs=1e-9)


def native_job(job):
    """Drives a job through the bridge, one task at a time."""

    def call(name, **request):
        return json.loads(handle(name, json.dumps({"job": job, **request}), lambda _: None))["value"]

    parts = {}
    while (state := call("advance", parts=parts))["tasks"]:
        parts |= {task: call("work", task=task) for task in state["tasks"]}
    return state["result"]


def python_workers(page):
    return [worker for worker in page.workers if worker.url.startswith("data:")]


def press(page, action="run"):
    page.locator(f"[data-action={action}]:visible").first.click()


def expect_state(page, state):
    expect(page.locator("[data-lab-state]").first).to_have_attribute("data-lab-state", state)


def run_to_end(page):
    press(page)
    expect_state(page, "done")
    return page.evaluate(SCORES)
