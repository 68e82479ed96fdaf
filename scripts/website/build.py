"""Runs MkDocs, and replaces the old site only once the new one is whole."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.toolchain import ToolFailed, run
from scripts.website.assets import FOLDER
from scripts.website.offline import pack

# Source maps, and word splitters for languages that the site is not written in.
UNUSED = shutil.ignore_patterns("*.map", "lunr", "sitemap.xml*")


def build(site: Path, *, strict: bool = True, offline_zip: bool = True) -> None:
    if site.exists() and not (site / FOLDER).is_dir() and (site.is_file() or any(site.iterdir())):
        raise ToolFailed(f"{site} holds something other than a built site, so it was left as it is.")
    with TemporaryDirectory() as folder:
        options = ["--strict"] if strict else []
        run(
            sys.executable,
            "-m",
            "mkdocs",
            "build",
            *options,
            "--site-dir",
            f"{folder}/site",
            NO_MKDOCS_2_WARNING="1",
        )
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(f"{folder}/site", site, ignore=UNUSED)
    if offline_zip:
        pack(site)
