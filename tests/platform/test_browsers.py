"""Chromium, Firefox and WebKit, each over HTTP and from file://."""

import time

import pytest

from tests.platform import drivers
from tests.platform.lab import SCORES, experiment, lab_link, native_scores, own_policy

RUN_IN_THE_LAB = """() => new Promise((resolve) => {
  const lab = document.querySelector("bandit-lab");
  const check = () => ["done", "error"].includes(lab.dataset.labState) && resolve(lab.dataset.labState);
  new MutationObserver(check).observe(lab, { attributes: true });
  lab.querySelector("[data-action=run]").click();
})"""
# Every way that a worker has of making a request, as the body of a function of `url`.
REQUESTS = """
for (const attempt of [
  () => WorkerGlobalScope.prototype.fetch.call(self, url + "fetch"),
  () => { const request = new XMLHttpRequest(); request.open("GET", url + "xhr"); request.send(); },
  () => import(url + "import"),
  () => new WebSocket(url.replace("http", "ws") + "socket"),
  () => new EventSource(url + "events"),
  () => new FontFace("probe", `url(${url}font)`).load(),
  () => new Worker(`data:text/javascript,fetch("${url}nested")`),
]) (async () => attempt())().catch(() => {});
return "tried";
"""
IN_A_PLAIN_WORKER = """([body, url]) => {
  const code = `new Function("url", ${JSON.stringify(body)})(${JSON.stringify(url)})`;
  window.plainWorker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
}"""


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def driver(request):
    if request.param == "chromium":
        yield drivers.PlaywrightDriver(request.getfixturevalue("page"))
    else:
        with getattr(drivers, request.param)() as driver:
            yield driver


@pytest.fixture(params=["http", "file"])
def root(request, site, host):
    return host.url if request.param == "http" else f"{site.as_uri()}/"


def test_the_lab_replays_the_open_bandit_log(driver, root, open_bandit_here):
    replay = experiment("ts", "ucb1", source={"kind": "builtin", "name": "open-bandit"}, rounds=200, runs=20)
    replay["delays"] = [{"kind": "pareto", "value": 0.5}]
    driver.open(root + lab_link(replay))
    assert driver.evaluate(RUN_IN_THE_LAB) == "done"
    scores = driver.evaluate(SCORES)
    assert scores == native_scores(replay)
    assert min(scores.values()) > 0


def test_a_visitors_policy_reaches_no_server(driver, root, host):
    escape = f"pyodide_js.runPython.constructor('url', {REQUESTS!r})({host.url + 'sealed-'!r})"
    policy = own_policy(f"import pyodide_js\nassert {escape} == 'tried'")
    driver.open(f"{root}guides/offline.html")
    result = driver.evaluate(
        "(job) => banditLab.runJob(job)", {"kind": "race", "experiment": experiment(policy)}
    )
    assert result["results"][0]["status"] == "complete"

    # The same code does reach the server from an ordinary worker, which starts later.
    driver.evaluate(IN_A_PLAIN_WORKER, [REQUESTS, f"{host.url}plain-"])
    deadline = time.monotonic() + 30
    while not {"/bandit-lab/plain-fetch", "/bandit-lab/plain-import"} <= set(host.requests):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert [path for path in host.requests if "sealed-" in path] == []
