import shutil
from pathlib import Path

from benchmarks.browser_python import browser_python
from nn_core.publishing.simd import LOOPS, TYPES
from scripts.simd import source_sha256

CASES = Path(__file__).with_name("simd_cases.py").read_text("utf-8")
# Each of our loops hands its last few numbers to NumPy's, so that is where to see it at work.
LEFT_TO_NUMPY = """
import ctypes
counts = []
address, longs = ctypes.c_void_p, ctypes.POINTER(ctypes.c_long)
loop = ctypes.CFUNCTYPE(None, address, longs, longs, address)
note = loop(lambda arrays, sizes, *rest: counts.append(sizes[0]))
address.in_dll(ctypes.CDLL(str(simd.LOOPS)), "numpy_add").value = ctypes.cast(note, address).value
np.ones(43, np.float32) + np.ones(43, np.float32)
json.dumps(counts)
"""


def test_the_loops_were_compiled_from_the_source_beside_them():
    assert source_sha256().encode() in LOOPS.read_bytes()


def test_the_loops_give_exactly_what_numpys_own_give(browser, missing):
    if not shutil.which("npm"):
        missing("The browser's Python needs Node.js and npm.")
    with browser_python(browser) as python:
        python(f"{CASES}\nimport json\nfrom nn_core.publishing import simd")
        python(f"before = results({list(TYPES)}); simd.install(); after = results({list(TYPES)})")
        assert python("json.dumps(len(after))") > 2000
        assert python("json.dumps(differences(after, before))") == []
        assert python(LEFT_TO_NUMPY) == [3]
