"""Compile the browser's SIMD loops: `python -m scripts.simd`.

It needs a C compiler for WebAssembly: `pip install ziglang==0.17.1`.
"""

import hashlib
import subprocess
import sys

from nn_core.publishing.simd import LOOPS

SOURCE = LOOPS.with_suffix(".c")
FLAGS = (
    "--target=wasm32-freestanding -msimd128 -O3 -s -nostdlib -fno-builtin -ffp-contract=off "
    "-shared -fPIC -fvisibility=hidden -Wl,--no-entry"
)


def source_sha256() -> str:
    return hashlib.sha256(SOURCE.read_text("utf-8").encode()).hexdigest()


if __name__ == "__main__":
    stamp = f'-DSOURCE_SHA256="{source_sha256()}"'
    compiler = [sys.executable, "-m", "ziglang", "cc", *FLAGS.split(), stamp]
    subprocess.run([*compiler, SOURCE.name, "-o", LOOPS.name], cwd=LOOPS.parent, check=True)
    LOOPS.chmod(0o644)
