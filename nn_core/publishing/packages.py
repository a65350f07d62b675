"""The packages that a site needs. pip and npm fetch them, so a user's own mirror is respected."""

import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..refusal import Refusal

Files = dict[str, bytes]  # by path, with forward slashes

_PIP = (sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:")
_FOR_BROWSERS = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")
_PATIENCE_SECONDS = 900


class Package(NamedTuple):
    tool: str
    name: str
    version: str
    sha256: str


PYODIDE = Package(
    "npm", "pyodide", "314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0"
)
FONT = Package(
    "npm",
    "@fontsource-variable/source-sans-3",
    "5.3.1",
    "dfa23bee63f9cc5c2871149a453215093bd8f1b694a5c1d999ecdc7560435fcf",
)
EDITOR = Package(
    "npm",
    "codemirror",
    "5.65.21",
    "b26d9d7ae0f42e34b44a8f7667d29a3ab0d3df88d0e79c0dad39dc03ba43f6dc",
)
WHEELS = tuple(
    Package("pip", *pin)
    for pin in [
        ("numpy", "2.6.0rc1", "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8"),
        ("cachetools", "8.0.5", "bfde872a3964b249d4d8ff61a426010e44b2fa95c1984685831f84ceb678dca6"),
        ("segno", "1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"),
    ]
)


def cache_folder() -> Path:
    folder = Path(os.environ.get("GLASSNET_CACHE") or Path.home() / ".cache" / "glassnet")
    folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()


def call(command: Sequence[str], folder: Path, purpose: str) -> None:
    """Run a program in a folder. If that fails, say what it was for and what it said."""
    if not (program := shutil.which(command[0])):
        raise Refusal(f"{command[0]} was not found: install Node.js, which comes with npm")
    try:
        result = subprocess.run(
            [program, *command[1:]], cwd=folder, capture_output=True, timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"could not {purpose} in {_PATIENCE_SECONDS // 60} minutes") from None
    if result.returncode:
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        said = " ".join(([line for line in lines if "error" in line.lower()] or lines)[:3])
        raise Refusal(f"could not {purpose}: {said[:400]}")


def _is_right(path: Path, package: Package) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == package.sha256


def fetch(package: Package) -> bytes:
    """The package's archive, from the cache or else through its tool. Either way it is checked."""
    tool, name, version, sha256 = package
    kept = cache_folder() / f"{name.split('/')[-1]}-{version}-{sha256[:8]}"
    if not _is_right(kept, package):
        command = {
            "npm": ("npm", "pack", "--ignore-scripts", f"{name}@{version}"),
            "pip": (*_PIP, *_FOR_BROWSERS, f"{name}=={version}"),
        }[tool]
        with TemporaryDirectory(dir=kept.parent) as folder:
            call(command, Path(folder), f"fetch {name} {version} with {tool}")
            right = [path for path in Path(folder).iterdir() if _is_right(path, package)]
            if not right:
                raise Refusal(
                    f"the {name} {version} that {tool} fetched is not the file that Glassnet was "
                    f"tested with (SHA-256 {sha256}), so it was not used"
                )
            right[0].replace(kept)
    return kept.read_bytes()


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def contents(package: Package) -> Files:
    content = fetch(package)
    if package.tool == "pip":
        return unzipped(content)
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): file.read() for name, file in files if file}
