"""Python and NumPy for the browser: without what is never used, partly compiled, and compressed.

The files are compressed here because not every host would do it. They end in .bin, since some
hosts unpack a .gz on the way.
"""

import gzip
import hashlib
import io
import json
import re
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from .packages import PYODIDE, WHEELS, Files, cache_folder, call, contents, unzipped

_UNUSED_LIBRARY = re.compile(
    r"(_pyrepl|multiprocessing|unittest|xmlrpc|wsgiref|dbm|sqlite3|xml/(dom|etree))/"
    r"|(pdb|doctest|pydoc|mailbox|imaplib|smtplib|pickletools|optparse|tarfile|ftplib|plistlib|configparser)\.py"
    r"|encodings/(cp(?!437|1252)|iso|mac_|koi8)"
)
_UNUSED_IN_WHEELS = re.compile(
    r"numpy/(f2py|testing|_core/include|random/_examples)/|.*/tests/|.*(\.pyi|\.pxd|\.a|_tests\..*\.so)$"
    r"|.*\.dist-info/|numpy/linalg/lapack_lite"
)

# Compiling what it imports is most of Python's start in a browser. Only that Python can do so
# beforehand, so it is run once under Node.js. Docstrings go, as worker.js asks of the rest.
_COMPILE = """
import dataclasses, hashlib, json, pathlib, pickle, py_compile, sys, zipfile
sys.dont_write_bytecode = True
sys.path.append("/work/packages")
import cachetools, numpy.ma, numpy.polynomial, numpy.random
for module in list(sys.modules.values()):
    name = str(getattr(module, "__file__", "")).replace("/lib/python314.zip", "/work/library")
    if name.startswith("/work/") and name.endswith(".py") and pathlib.Path(name).exists():
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(name, name + "c", name.split("/", 3)[3], True, 2, mode)
        pathlib.Path(name).unlink()
"""
_UNDER_NODE = f"""
import {{ loadPyodide }} from "./pyodide/pyodide.mjs";
try {{
  const python = await loadPyodide();
  python.FS.mkdir("/work");
  python.FS.mount(python.FS.filesystems.NODEFS, {{ root: process.cwd() }}, "/work");
  python.runPython({json.dumps(_COMPILE)});
}} catch (error) {{
  console.error(`Node.js ${{process.version}} gave this error:`, error.message ?? error);
  process.exit(1);
}}
"""


def compressed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def zipped(files: Files) -> bytes:
    """Stored as they are, since they shrink more when compressed together."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return content.getvalue()


def read_folder(folder: Path, pattern: str = "**/*") -> Files:
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _without(unused: re.Pattern[str], files: Files) -> Files:
    return {name: content for name, content in files.items() if not unused.match(name)}


def _build(work: Path) -> Files:
    pyodide = contents(PYODIDE)
    wheels = {name: file for wheel in WHEELS for name, file in contents(wheel).items()}
    folders = {
        ".": {"compile.mjs": _UNDER_NODE.encode()},
        "pyodide": pyodide,
        "library": _without(_UNUSED_LIBRARY, unzipped(pyodide["python_stdlib.zip"])),
        "packages": _without(_UNUSED_IN_WHEELS, wheels),
    }
    for folder, files in folders.items():
        for name, content in files.items():
            (work / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (work / folder / name).write_bytes(content)
    call(["node", "compile.mjs"], work, "prepare Python for browsers with Node.js")
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    return {
        # Some hosts do not know that an .mjs is a script.
        "pyodide.js": pyodide["pyodide.mjs"],
        "emscripten.bin": compressed(pyodide["pyodide.asm.mjs"]),
        "python.bin": compressed(pyodide["pyodide.asm.wasm"]),
        "lock.bin": compressed(json.dumps(lock).encode()),
        "library.bin": compressed(zipped(read_folder(work / "library"))),
        "packages.bin": compressed(zipped(read_folder(work / "packages"))),
    }


def runtime_file() -> Path:
    """Where it is cached. It is made once for each choice of packages and way of packing them."""
    recipe = repr((PYODIDE, WHEELS)).encode() + Path(__file__).read_bytes()
    return cache_folder() / f"runtime-{hashlib.sha256(recipe).hexdigest()[:12]}.zip"


def runtime() -> Files:
    kept = runtime_file()
    try:
        return unzipped(kept.read_bytes())
    except (FileNotFoundError, zipfile.BadZipFile):
        with TemporaryDirectory(dir=kept.parent) as work:
            files = _build(Path(work))
            (Path(work) / kept.name).write_bytes(zipped(files))
            (Path(work) / kept.name).replace(kept)
        return files
