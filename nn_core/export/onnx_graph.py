"""A trained network as an ONNX model, which takes and gives numbers in the data's own units."""

import json
import math
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS, Activation
from ..convolution import CONVOLUTION, WINDOW, channels_in
from ..datasets import FEATURES, one_input
from ..datasets.dataset import LEAST_SPREAD
from ..layers import DENSE
from ..model import Model
from ..network import ACTIVATION
from ..pooling import POOLING
from ..refusal import Refusal
from ..runs.scoring import class_scores
from ..tracing import OPERATIONS, traced
from .own_formula import outputs_of

NO_ONNX = "ONNX needs Glassnet's optional extra, onnx, which is not installed: pip install onnx"
OPSET, IR_VERSION = 17, 8  # old enough for any runtime since 2022
_TYPES = 1, 9  # ONNX's numbers for float32 and bool


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[tuple[str, list[str], str, dict[str, Any]]] = []
        self.constants: dict[str, Any] = {}

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and give its output's name. An input is such a name, or else numbers."""
        output = f"{operator.lower()}_{len(self.nodes)}"
        names = [
            each if isinstance(each, str) else f"{output}_{at}" for at, each in enumerate(inputs)
        ]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                array = np.asarray(each)
                self.constants[name] = array.astype("i8" if array.dtype.kind == "i" else "f4")
        self.nodes.append((operator, names, output, attributes))
        return output

    def follow(self, function: Callable[..., Any], *inputs: str) -> str:
        """Add a node for each thing that a NumPy function does."""
        formula, values = traced(function, len(inputs)), list(inputs)
        if formula is None:
            raise Refusal(f"ONNX has no operators for what {function.__name__} does")
        for name, *given in formula:
            given = [values[int(each)] if isinstance(each, str) else each for each in given]
            kinds = [name == "where" and at == 0 for at in range(len(given))]
            values.append(self.add(OPERATIONS[name], *map(self._cast, given, kinds)))
        return str(self._cast(values[-1], False))

    def _cast(self, value: Any, to_truth: bool) -> Any:
        """NumPy does arithmetic with the result of a comparison, but ONNX must convert it first."""
        is_truth = str(value).startswith(("greater", "less"))
        return value if is_truth == to_truth else self.add("Cast", value, to=_TYPES[to_truth])


def onnx_bytes(model: Model) -> bytes:
    """The contents of an .onnx file. docs/python.md says what it takes and gives."""
    if find_spec("onnx") is None:
        raise Refusal(NO_ONNX)
    model.check_described("exported")
    from onnx import TensorProto, helper, numpy_helper

    graph, given = _Graph(), "pixels" if model.is_images else "inputs"
    value, names = _prepared(graph, model, given)
    value = _layers(graph, model, value)
    if not model.classes:
        value = graph.add("Mul", value, float(model.target_spread))
        value = graph.add("Add", value, float(model.target_centre))
    elif model.network.sizes[-1] == 1:  # a lone score is for the second class, against the first
        value = graph.add("Mul", value, class_scores(np.ones(1), model.config.loss))
    graph.nodes.append(("Identity", [value], "scores", {}))

    def rows(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["examples", width])

    made = helper.make_model(
        helper.make_graph(
            [helper.make_node(kind, ins, [out], **more) for kind, ins, out, more in graph.nodes],
            "network",
            [rows(given, len(names) or model.network.sizes[0])],
            [rows("scores", len(model.classes) or 1)],
            [numpy_helper.from_array(array, name) for name, array in graph.constants.items()],
        ),
        producer_name="Glassnet",
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        doc_string="A trained network. The settings that trained it are not carried over.",
    )
    outputs = model.classes or [model.target_name]
    helper.set_model_props(made, {"inputs": json.dumps(names), "outputs": json.dumps(outputs)})
    return made.SerializeToString()


def _prepared(graph: _Graph, model: Model, value: str) -> tuple[str, tuple[str, ...]]:
    """The first layer's inputs, and the names of the columns that they are made from."""
    config, names = model.config, model.input_names
    kind = "arrays" if model.own_data else config.source.kind
    if kind == "points":
        columns = [graph.add("Gather", value, [at], axis=1) for at in range(2)]
        features = [graph.follow(FEATURES[name][1], *columns) for name in config.features]
        value, names = graph.add("Concat", *features, axis=1), ("x1", "x2")
    elif kind == "curve":
        centre, spread = one_input.scaling(config)
        value = graph.add("Div", graph.add("Sub", value, centre), spread)
    elif model.is_standardised:
        value = graph.add("Sub", value, graph.add("ReduceMean", value, axes=[1]))
        variance = graph.add("ReduceMean", graph.add("Mul", value, value), axes=[1])
        floored = graph.add("Max", graph.add("Sqrt", variance), float(LEAST_SPREAD))
        value = graph.add("Div", value, floored)
    elif model.preparation is not None:
        from ..tables.preparation import FARTHEST, Preparation  # imports pandas

        features_of = Preparation.from_json(model.preparation, model.network.sizes[0]).features
        each = [column for column in features_of for _ in column.input_names]
        fills, centres, spreads = np.array([(c.fill, c.centre, c.spread) for c in each], float).T
        value = graph.add("Where", graph.add("IsNaN", value), fills, value)
        value = graph.add("Div", graph.add("Sub", value, centres), spreads)
        value = graph.add("Clip", value, -FARTHEST, FARTHEST)
    return (value if model.scale == 1 else graph.add("Mul", value, float(model.scale))), names


def _has_operator(activation: Activation) -> bool:
    """Whether its record names one that does what its function does now."""
    from onnx.helper import make_node
    from onnx.reference import ReferenceEvaluator

    sums = np.linspace(-20, 20, 401, dtype=np.float32)
    for operator, attributes in activation.onnx.items():
        node = ReferenceEvaluator(make_node(operator, ["z"], ["h"], **attributes))
        (outputs,) = node.run(None, {"z": sums})
        return np.allclose(outputs, activation.apply(sums), atol=1e-5)
    return False


def _traceable(activation: Activation) -> Callable[..., Any]:
    """What to follow. A user's function is refused unless the operators give its own outputs."""
    from onnx import helper
    from onnx.reference import ReferenceEvaluator

    if not activation.own:
        return activation.apply
    function, graph = outputs_of(activation.own), _Graph()
    sums = np.linspace(-20, 20, 401, dtype=np.float32)
    last = graph.follow(function, "z")
    values: dict[str, Any] = {"z": sums} | graph.constants
    with np.errstate(all="ignore"):
        for kind, ins, out, more in graph.nodes:
            given = {name: values[name] for name in ins}
            (values[out],) = ReferenceEvaluator(helper.make_node(kind, ins, [out], **more)).run(
                None, given
            )
        if not np.allclose(values[last], activation.apply(sums), atol=1e-5):
            raise Refusal(f"ONNX has no operators for what {function.__name__} does")
    return function


def _layers(graph: _Graph, model: Model, value: str) -> str:
    network = model.network
    activation = ACTIVATIONS[network.activation]
    parameters, is_maps = zip(network.weights, network.biases, strict=True), False
    for layer in network.layers:  # dropout does nothing here
        if layer == CONVOLUTION:
            if not is_maps:
                channels = channels_in(network.sizes[0])
                side = math.isqrt(network.sizes[0] // channels)
                value, is_maps = graph.add("Reshape", value, [-1, channels, side, side]), True
            weights, biases = next(parameters)  # ONNX has (filters, channels, height, width)
            filters = weights.reshape(WINDOW, WINDOW, -1, weights.shape[1]).transpose(3, 2, 0, 1)
            value = graph.add("Conv", value, filters, biases[0], kernel_shape=[WINDOW, WINDOW])
        elif layer == POOLING:
            value = graph.add("MaxPool", value, kernel_shape=[2, 2], strides=[2, 2])
        elif layer == DENSE:
            if is_maps:
                value, is_maps = graph.add("Flatten", value), False
            weights, biases = next(parameters)
            value = graph.add("Gemm", value, weights, biases[0])
        elif layer is ACTIVATION and _has_operator(activation):
            ((operator, attributes),) = activation.onnx.items()
            value = graph.add(operator, value, **attributes)
        elif layer is ACTIVATION:
            value = graph.follow(_traceable(activation), value)
    return value
