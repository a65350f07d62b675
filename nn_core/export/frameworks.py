"""A run exported for other tools (PyTorch, Jupyter and ONNX), as the files of one folder."""

from collections.abc import Callable
from importlib.util import find_spec

from ..arrays import IN_BROWSER
from ..datasets import Dataset
from ..model import Model
from ..refusal import Refusal
from . import data_files
from .notebook import notebook
from .onnx_graph import NO_ONNX, onnx_bytes
from .pytorch import torch_script


def framework_files(
    model: Model, reveal: bool = True, data: Dataset | None = None
) -> dict[str, bytes]:
    """By file name. A note stands in for a file that an own part or a missing package rules out."""
    makers: dict[str, Callable[[], bytes]] = {
        "network_torch.py": lambda: torch_script(model, reveal).encode(),
        "exercise.ipynb": lambda: notebook(model, reveal=reveal),
        "exercise-solution.ipynb": lambda: notebook(model, solved=True, reveal=reveal),
    }
    if find_spec("onnx"):
        makers["network.onnx"] = lambda: onnx_bytes(model)
    model.check_described("exported")
    files = {}
    for name, make in makers.items():
        try:
            files[name] = make()
        except Refusal as error:
            if not model.config.has_own_code:
                raise
            files[f"{name}-is-missing.txt"] = f"{name} was not written: {error}\n".encode()
    if not (find_spec("onnx") or IN_BROWSER):  # the published site does not offer ONNX
        files["ONNX-is-missing.txt"] = f"Where the app runs, {NO_ONNX}\n".encode()
    return files | data_files(model, data)
