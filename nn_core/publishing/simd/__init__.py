"""Makes the browser's NumPy fast. It comes with no BLAS, and works on one number at a time.

NumPy lets a program replace the inner loop of any of its operations. These are replaced, for
float32, by those in loops.c, so the engine's plain `@`, `+` and `*` need no change.
"""

import ctypes
from pathlib import Path

import numpy as np
from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

LOOPS = Path(__file__).with_name("loops.wasm")
# Each operation, and the types of its inputs and its result: f is float32, and ? is bool.
TYPES = {
    **dict.fromkeys(("matmul", "add", "subtract", "multiply", "divide", "maximum"), "fff"),
    **dict.fromkeys(("greater", "greater_equal"), "ff?"),
    **dict.fromkeys(("square", "sqrt"), "ff"),
}
_REPLACE_LOOP = 30  # the place of PyUFunc_ReplaceLoopBySignature in NumPy's table of C functions


def install() -> None:
    """Call this once, in the browser."""
    address, loops = ctypes.c_void_p, ctypes.CDLL(str(LOOPS))
    opened = ctypes.PYFUNCTYPE(ctypes.POINTER(address), ctypes.py_object, address)
    table = opened(("PyCapsule_GetPointer", ctypes.pythonapi))(_multiarray_umath._UFUNC_API, None)
    kind = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, address, address, address)
    replace = kind(table[_REPLACE_LOOP])
    size = ctypes.c_long.in_dll(loops, "scratch_bytes").value
    allocate = ctypes.PYFUNCTYPE(address, ctypes.c_size_t)(("PyMem_RawMalloc", ctypes.pythonapi))
    address.in_dll(loops, "scratch").value = allocate(size)
    for name, types in TYPES.items():
        numbers = (ctypes.c_int * len(types))(*(np.dtype(each).num for each in types))
        old = address() if name == "matmul" else address.in_dll(loops, f"numpy_{name}")
        if replace(getattr(np, name), loops[f"simd_{name}"], numbers, ctypes.byref(old)):
            raise RuntimeError(f"NumPy has no {name} for the types {types}")
