"""Runs in a notebook: see docs/notebooks.md. Nothing here is needed, or costs anything, elsewhere.

watching.py trains with a line of progress, recording.py keeps the player's frames meanwhile, and
showing.py makes the output.
"""

import sys
from typing import Any


def shell() -> Any:
    """IPython's shell, if it is running. Glassnet never imports IPython otherwise."""
    module = sys.modules.get("IPython")
    return module and module.get_ipython()


def in_notebook() -> bool:
    return hasattr(shell(), "kernel")
