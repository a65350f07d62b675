"""The shape of the source that docs/architecture.md promises."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tests.paths import ROOT

FILES = [path for folder in ("nn_core", "ui") for path in (ROOT / folder).rglob("*.py")]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in FILES
}


def imported(name):
    """The project's modules that one imports as it loads."""
    package = name if MODULES[name].stem == "__init__" else name.rpartition(".")[0]
    for node in ast.parse(MODULES[name].read_text("utf-8")).body:
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield whole if (whole := f"{source}.{alias.name}") in MODULES else source


def test_imports_go_one_way_with_no_circle():
    graph = {name: set(imported(name)) & set(MODULES) for name in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)
    for name, path in MODULES.items():
        if name.startswith("nn_core") and name != "nn_core.cli.serve":
            assert not re.search(r"(from|import) (ui|streamlit)\b", path.read_text("utf-8")), name


def test_one_module_touches_streamlits_private_api():
    texts = {path: path.read_text("utf-8") for path in [*FILES, *ROOT.glob("pages/*.py")]}
    users = [path.name for path in texts if re.search(r"streamlit\.(runtime|proto)", texts[path])]
    assert users == ["private.py"]
