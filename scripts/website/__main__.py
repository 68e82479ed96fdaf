"""Build the site, and the zip for a USB stick."""

import argparse
import shutil
import time
from contextlib import suppress
from pathlib import Path

from scripts.toolchain import ROOT
from scripts.website.build import build
from scripts.website.offline import ZIP_NAME
from scripts.website.server import serving


def serve(site: Path, port: int) -> None:
    try:
        with serving(site, port) as address, suppress(KeyboardInterrupt):
            print(f"Bandit Lab is at {address} (Ctrl+C stops it)", flush=True)
            while True:
                time.sleep(3600)
    except (OSError, OverflowError) as error:
        raise SystemExit(f"Cannot serve on port {port}: {error}. Choose another with --port.") from None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 scripts/lab.py build|serve", description=__doc__)
    parser.add_argument("--out", type=Path, help="where to write the site, in place of site/ and dist/")
    parser.add_argument("--no-strict", action="store_true", help="go on despite missing pages and links")
    parser.add_argument("--no-zip", action="store_true", help="leave out the zip")
    parser.add_argument("--port", type=int, default=8000, help="the port to serve on (default: %(default)s)")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()

    site = (options.out or ROOT / "site").resolve()
    print("Building the site", flush=True)
    build(site, strict=not options.no_strict, offline_zip=not options.no_zip)
    print(f"Wrote {site}")
    if not options.out and not options.no_zip:
        (ROOT / "dist").mkdir(exist_ok=True)
        print(f"Wrote {shutil.copy(site / ZIP_NAME, ROOT / 'dist')}")
    if options.serve:
        serve(site, options.port)


if __name__ == "__main__":
    main()
