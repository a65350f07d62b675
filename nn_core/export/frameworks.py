"""A run exported for other tools (PyTorch, Jupyter and ONNX), as the files of one folder."""

from importlib.util import find_spec

from ..arrays import IN_BROWSER
from ..model import Model
from . import data_files
from .notebook import notebook
from .onnx_graph import NO_ONNX, onnx_bytes
from .pytorch import torch_script


def framework_files(model: Model, reveal: bool = True) -> dict[str, bytes]:
    """By file name. Without the optional package, a note stands in for the ONNX model."""
    files = {
        "network_torch.py": torch_script(model, reveal).encode(),
        "exercise.ipynb": notebook(model, reveal=reveal),
        "exercise-solution.ipynb": notebook(model, solved=True, reveal=reveal),
    }
    if find_spec("onnx"):
        files["network.onnx"] = onnx_bytes(model)
    elif not IN_BROWSER:  # the published site does not offer ONNX
        files["ONNX-is-missing.txt"] = f"Where the app runs, {NO_ONNX}\n".encode()
    return files | data_files(model)
