"""Packs a built site as the zip for a USB stick."""

import re
import zipfile
from pathlib import Path

ZIP_NAME = "bandit-lab-offline.zip"
START_FILE = "Open Bandit Lab.html"
START_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Bandit Lab</title>
<link rel="stylesheet" href="{styles}" onload="location.replace('files/index.html')">
<p><a href="files/index.html">Open Bandit Lab</a>.
If that finds nothing, unpack the whole zip first, and keep this file beside the folder called files.</p>
</html>
"""
# Pages put their link to the zip between these marks, because the zip cannot hold itself.
ONLINE_ONLY = re.compile(rb"<!-- online -->.*?<!-- /online -->", re.DOTALL)


def pack(site: Path) -> Path:
    """Writes the zip into the site, which offers it for download."""
    paths = sorted(path for path in site.rglob("*") if path.is_file() and path.name != "404.html")
    # The start page moves on only once this has loaded, so opened from inside the zip it stays and explains.
    (styles,) = site.glob("assets/lab/main.*.css")
    with zipfile.ZipFile(site / ZIP_NAME, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(START_FILE, START_PAGE.format(styles=f"files/{styles.relative_to(site).as_posix()}"))
        for path in paths:
            content = path.read_bytes()
            if path.suffix == ".html":
                content = ONLINE_ONLY.sub(b"", content)
            archive.writestr(f"files/{path.relative_to(site).as_posix()}", content)
    return site / ZIP_NAME
