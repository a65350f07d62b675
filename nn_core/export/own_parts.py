"""A user's own parts in a script: their source, and functions that call them as the engine does."""

import ast

from ..config import PARTS
from ..model import Model
from ..own.functions import OwnFunction
from ..own.writing import Writer
from . import checks
from .code import Code, parsed

SECTION = "Your own functions"

# These follow own/adapters.py, even in how they copy, since that can change the rounding.
_CALLERS = {
    "activation": '''
        def activate(sums):
            """Call your activation function with a 2-D copy. Returns the outputs and the slopes."""
            rows = np.array(sums).reshape(-1, sums.shape[-1])
            outputs, slopes = {}(rows)
            slopes = slopes if np.ndim(slopes) else np.full(rows.shape, slopes)
            return [np.asarray(each, sums.dtype).reshape(sums.shape) for each in (outputs, slopes)]
        ''',
    "loss": '''
        def own_loss(scores, targets):
            """Call your loss function with copies. Returns the loss and its slope."""
            loss, slope = {}(scores.copy(), targets.copy())
            return np.asarray(loss, scores.dtype)[()], np.asarray(slope, scores.dtype)
        ''',
    "optimizer": '''
        def optimize(gradient, memory, step):
            """Call your optimizer with copies. Returns the direction and the new memory."""
            memory = tuple(each.copy() if type(each) is np.ndarray else each for each in memory)
            direction, memory = {}(gradient.copy(), memory, step)
            return np.asarray(direction, gradient.dtype), memory
        ''',
}


def own_functions(model: Model) -> dict[str, OwnFunction]:
    """Those that the run calls, by kind."""
    config = model.config
    owns = {kind: parts[getattr(config, kind)].own for kind, parts in PARTS.items()}
    return {
        kind: own for kind, own in owns.items() if own and (config.widths or kind != "activation")
    }


def write_own_parts(code: Code, model: Model) -> None:
    """Add them before the network. Call it last, when the script's own names are all known."""
    if not (owns := own_functions(model)):
        return
    section = Code()
    for kind in owns:
        section.define(_CALLERS[kind].format("print"))
    nodes = ast.walk(parsed(f"{code.source('', one_thread=True)}\n{section.body()}"))
    names = (getattr(node, field, None) for node in nodes for field in ("id", "name", "asname"))
    writer, section = Writer({*filter(None, names), *dir(checks)}), Code()
    callers = [_CALLERS[kind].format(writer.add(own)) for kind, own in owns.items()]
    code.needs(*writer.imports)
    section.section(SECTION)
    for statement in [*writer.statements, *callers]:
        (section.define if statement.lstrip().startswith("def ") else section.add)(statement)
    code.insert(section, before="The network")
