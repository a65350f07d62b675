"""`import glassnet` gives the public names of the engine, `nn_core`: see docs/python.md."""

from nn_core import *  # noqa: F403
from nn_core import __all__ as __all__
