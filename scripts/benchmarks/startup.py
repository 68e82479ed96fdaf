"""Start-up in Chromium, from a cold cache to `import banditlab.web`: ours against stock Pyodide.

Both load from this computer, in a worker. Stock is Pyodide's npm files, with numpy's and our
wheels as they are published, installed by `unpackArchive`.
"""

import gzip
import json
import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Response

from scripts.benchmarks.browser import QUIET_PAGE, served_site
from scripts.website.binaries import PYODIDE_FILES, build_wheel, wheel
from scripts.website.server import serving

OURS = """() => new Promise((resolve, reject) => {
  const began = performance.now();
  banditLab.onLoading(({ stage }) => stage === "ready" && resolve((performance.now() - began) / 1000));
  banditLab.warmUp().then(() => reject(new Error("The lab did not start")));
})"""
STOCK = """() => new Promise((resolve, reject) => {
  const began = performance.now();
  const worker = new Worker("worker.mjs", { type: "module" });
  worker.onmessage = () => resolve((performance.now() - began) / 1000);
  worker.onerror = (event) => reject(new Error(event.message));
})"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const wheels = ["numpy.whl", "banditlab.whl"].map(async (name) => (await fetch(name)).arrayBuffer());
const python = await loadPyodide();
for (const wheel of wheels) python.unpackArchive(await wheel, "wheel");
python.runPython("import banditlab.web");
postMessage("ready");
"""


def _seconds(browser: Browser, address: str, script: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        return float(page.evaluate(script))


def download_bytes(browser: Browser, address: str) -> int:
    """What a first run fetches, with the page's own lab script and style sheet gzipped as a host would."""
    responses: list[Response] = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("response", lambda response: responses.append(response))
        page.goto(address + QUIET_PAGE)
        page.evaluate(OURS)
        urls = {response.url for response in responses if "/assets/lab/" in response.url}
        bodies = [context.request.get(url).body() for url in urls]
    return sum(min(len(body), len(gzip.compress(body))) for body in bodies)


def measure(repeats: int = 5) -> dict[str, float]:
    """Medians of starts that take turns, and the size of the first download."""
    with TemporaryDirectory() as folder, served_site() as (browser, address):
        stock = Path(shutil.copytree(PYODIDE_FILES, Path(folder, "stock")))
        shutil.copy(wheel("numpy"), stock / "numpy.whl")
        build_wheel(stock).rename(stock / "banditlab.whl")
        (stock / "worker.mjs").write_text(STOCK_WORKER)
        (stock / "index.html").write_text("<!doctype html><title>Stock Pyodide</title>")
        with serving(stock) as stock_address:
            pairs = [
                (_seconds(browser, address + QUIET_PAGE, OURS), _seconds(browser, stock_address, STOCK))
                for _ in range(repeats)
            ]
        return {
            "ours_seconds": statistics.median(ours for ours, _ in pairs),
            "stock_seconds": statistics.median(theirs for _, theirs in pairs),
            "download_bytes": download_bytes(browser, address),
        }


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
