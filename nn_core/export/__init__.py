"""A run as one stand-alone script, which trains the same network and plots the result.

Each module writes a part, with only the lines that the run uses. The engine's functions are
copied in, and called in the engine's order, so a script ends at exactly the engine's weights.
A user's text enters a script only as a Python literal, never in a comment or a name.
"""

from itertools import pairwise

from ..config.controls import layers_text
from ..datasets import Dataset, load_dataset
from ..model import Model
from ..refusal import Refusal
from .code import Code
from .copying import check_names
from .examples import images_file, images_name, write_curve, write_images, write_points
from .learning import write_network, write_settings, write_training
from .own_parts import write_own_parts
from .pictures import pictures_file, pictures_name, write_pictures
from .results import write_results

__all__ = ["SCRIPT_NAME", "export_files", "script"]

SCRIPT_NAME = "network.py"
_THREADED = 8000  # multiplications in one product, past which BLAS may split it among threads


def settings_and_data(model: Model) -> Code:
    """The start of every script: its settings and its data."""
    model.check_described("exported")
    model.check_repeatable()
    is_table = model.config.source.kind == "table"
    if model.own_data or (is_table and not (model.preparation or {}).get("file")):
        raise Refusal(
            "this model was trained on arrays of your own, which a script cannot make again: "
            "only a model of a built-in data set or of a table file can be exported"
        )
    config, code = model.config, Code()
    write_settings(code, model)
    code.section("The data")
    if is_table:
        from .table import write_table  # imports pandas, which takes a while

        write_table(code, model)
    elif model.is_standardised:
        write_pictures(code, model)
    elif model.is_images:
        write_images(code, config)
    elif config.source.kind == "curve":
        write_curve(code, config)
    else:
        write_points(code, config)
    return code


def title(model: Model) -> str:
    config = model.config
    own = {"table": "a table", "pictures": "your pictures"}
    subject = own.get(config.dataset, f"the {config.source.label} data set")
    layers = layers_text(model.network.sizes, len(config.conv)).replace("–", "-")
    return f"A {layers} network learns {subject}"


def script(model: Model, reveal: bool = True) -> str:
    """Python source that imports nothing from this project and ends at the model's weights.

    Without `reveal`, a run with validation hides its test score.
    """
    config, sizes, code = model.config, model.network.sizes, settings_and_data(model)
    write_network(code, model)
    write_training(code, model)
    write_results(code, model, reveal)
    check_names(code)
    write_own_parts(code, model)
    is_large = any(config.batch_size * left * right > _THREADED for left, right in pairwise(sizes))
    return code.source(f"{title(model)}, from scratch.", one_thread=is_large or bool(config.conv))


def data_files(model: Model, data: Dataset | None = None) -> dict[str, bytes]:
    """What a script needs beside it, by file name. A user's table is not among them.

    A user's pictures are, so a model of those needs its `data`.
    """
    config = model.config
    if model.is_standardised:
        return {pictures_name(config): pictures_file(data or load_dataset(config))}
    return {images_name(config): images_file(config)} if config.source.file else {}


def export_files(
    model: Model, reveal: bool = True, data: Dataset | None = None
) -> dict[str, bytes]:
    """The script and its data files."""
    return {SCRIPT_NAME: script(model, reveal).encode()} | data_files(model, data)
