"""Serve, build, test or benchmark Bandit Lab. Each command first installs what it needs.

Needs Python 3.11+ and Node 20+. Everything is installed into ignored folders of this checkout.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

COMMANDS = {
    "serve": ("build the site and serve it on this computer", ["scripts.website", "--serve"]),
    "build": ("write site/ and dist/bandit-lab-offline.zip", ["scripts.website"]),
    "test": ("run the tests; further arguments go to pytest", ["pytest"]),
    "bench": ("run the benchmarks", ["scripts.benchmarks"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (summary, _) in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    options, passed_on = parser.parse_known_args()

    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may start this script
        sys.exit(f"Bandit Lab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from scripts import toolchain

    try:
        toolchain.set_up(tests=options.command in ("test", "bench"))
        command = [str(toolchain.PYTHON), "-m", *COMMANDS[options.command][1], *passed_on]
        os.chdir(toolchain.ROOT)
        if os.name == "posix":
            # Becoming the command means that ending this process ends it too.
            os.execv(command[0], command)
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
