"""The files of nn_core/data as browsers fetch them, when Python finds that it lacks one."""

import hashlib
from pathlib import Path
from typing import Any

from .packages import Files
from .runtime import read_folder

FOLDER = Path(__file__).parents[1] / "data"


def published_data() -> tuple[Files, dict[str, Any]]:
    """The files by their address, and the listing by which static/site/worker.js finds them."""
    files, listing = {}, {}
    for name, content in read_folder(FOLDER, "*.npz").items():
        url = f"glassnet/data-{hashlib.sha256(content).hexdigest()[:10]}/{name}"
        files[url], listing[f"nn_core/data/{name}"] = content, {"url": url, "size": len(content)}
    return files, listing
