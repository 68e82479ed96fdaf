import pytest

from scripts.website.binaries import open_bandit
from scripts.website.server import SiteHandler, serving
from tests.platform import drivers


class Host:
    """A static host that records what is asked of it, and can go wrong."""

    def __init__(self):
        self.url = ""
        self.requests = []
        self.faults = {}
        """For a piece of a path, the function that answers it: `fault(handler, content)`."""


@pytest.fixture
def host(site):
    host = Host()

    class Handler(SiteHandler):
        def do_GET(self):
            host.requests.append(self.path)
            fault = next((fault for piece, fault in host.faults.items() if piece in self.path), None)
            if fault:
                fault(self, (site / self.path.removeprefix("/bandit-lab/")).read_bytes())
            else:
                super().do_GET()

    with serving(site, handler=Handler) as host.url:
        yield host


@pytest.fixture
def open_bandit_here(tmp_path, monkeypatch):
    """Lets native Python read the built-in log that the site supplies to the browser."""
    (tmp_path / "open-bandit.csv").write_bytes(open_bandit())
    monkeypatch.chdir(tmp_path)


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
