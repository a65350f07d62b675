"""A user's own table, from the bytes of a file to the inputs of a network.

files.py finds the lines, layout.py the header and the rows, and cells.py what each cell means.
loading.py chooses a target and features; preparation.py remembers how, for new_rows.py.
"""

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
