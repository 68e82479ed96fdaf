"""Chromium, Firefox and WebKit, each over HTTP and from file://."""

from tests.browser.driving import link, native_means
from tests.platform.lab import experiment

SCORES = """() => Object.fromEntries([...document.querySelectorAll("tr[data-policy][data-mean]")]
  .map((row) => [row.dataset.policy, Number(row.dataset.mean)]))"""

RUN_IN_THE_LAB = """() => new Promise((resolve) => {
  const lab = document.querySelector("bandit-lab");
  const check = () => ["done", "error"].includes(lab.dataset.labState) && resolve(lab.dataset.labState);
  setTimeout(resolve, 100_000, "too slow");
  new MutationObserver(check).observe(lab, { attributes: true });
  lab.querySelector("[data-action=run]").click();
})"""
SEARCH_RESULTS = """() => new Promise((resolve) => {
  const links = () => [...document.querySelectorAll(".md-search-result__link")].map((link) => link.href);
  setInterval(() => links().length > 0 && resolve(links()), 100);
  setTimeout(resolve, 60_000, []);
})"""


def test_the_lab_replays_the_open_bandit_log(driver, root, open_bandit_here):
    replay = experiment("ts", "ucb1", source={"kind": "builtin", "name": "open-bandit"}, rounds=200, runs=20)
    replay["delays"] = [{"kind": "pareto", "value": 0.5}]
    driver.open(link(root, replay))
    assert driver.evaluate(RUN_IN_THE_LAB) == "done"
    scores = driver.evaluate(SCORES)
    assert scores == native_means(replay)
    assert min(scores.values()) > 0


def test_search_finds_a_page(driver, root):
    driver.open(f"{root}index.html?q=FAT32")
    assert any(link.startswith(f"{root}guides/offline.html") for link in driver.evaluate(SEARCH_RESULTS))
