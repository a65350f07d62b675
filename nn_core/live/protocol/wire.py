"""An answer's bytes: a length, a JSON header, then typed arrays. See static/lib/wire.js."""

import json
import math
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from nn_core.arrays import Array


def _plain(value: Any) -> Any:
    """The same value in JSON's terms, where a number that is not finite is null."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return _plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def pack(header: Mapping[str, Any], arrays: Mapping[str, Array] | None = None) -> bytes:
    """Arrays may be float32, int32, int8 or uint8."""
    arrays = arrays or {}
    layout = [[name, array.dtype.name, array.shape] for name, array in arrays.items()]
    text = json.dumps({"header": _plain(dict(header)), "arrays": layout}).encode()
    return b"".join([struct.pack("<I", len(text)), text, *(a.tobytes() for a in arrays.values())])


def unpack(payload: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    """The reverse of `pack`, for programs that stand in for the browser."""
    (length,) = struct.unpack_from("<I", payload)
    content, offset, arrays = json.loads(payload[4 : 4 + length]), 4 + length, {}
    for name, dtype, shape in content["arrays"]:
        arrays[name] = np.frombuffer(payload, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return content["header"], arrays
