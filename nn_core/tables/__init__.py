"""A user's own table, from the bytes of a file to the inputs of a network.

files.py finds the lines, layout.py the header and the rows, and cells.py what each cell means.
loading.py chooses a target and features; preparation.py remembers how, for new_rows.py.
arrays.py does the same for arrays, lists and DataFrames, and needs no pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .features import suggest_features
    from .layout import Table, read_table
    from .loading import TASKS, load_table, prepare_table
    from .new_rows import model_inputs
    from .target import suggest_target
    from .wording import Unsettled

__all__ = [
    "TASKS",
    "Table",
    "Unsettled",
    "load_table",
    "model_inputs",
    "prepare_table",
    "read_table",
    "suggest_features",
    "suggest_target",
]


def __getattr__(name: str) -> Any:
    """The modules that read files load pandas, so they are imported only when they are used."""
    homes = ("wording", "layout", "features", "target", "loading", "new_rows")
    for home in homes if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
