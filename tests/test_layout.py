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

LIVE = ("work", "address", "protocol", "running", "views")
STATIC = ROOT / "static"
VIEWS = {path.parent.name for path in (ROOT / "nn_core/live/views").glob("*/__init__.py")}


def imported(name, lazily=False):
    """The modules that one imports as it loads; or with `lazily`, at any time."""
    package = name if MODULES[name].stem == "__init__" else name.rpartition(".")[0]
    tree = ast.parse(MODULES[name].read_text("utf-8"))
    for node in ast.walk(tree) if lazily else tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield whole if (whole := f"{source}.{alias.name}") in MODULES else source


def imports_within(package):
    """Each import between two parts of a package, as those parts' names and the importer's."""
    part = re.compile(rf"{re.escape(package)}\.(\w+)")
    for name in filter(part.match, MODULES):
        for other in filter(part.match, imported(name, lazily=True)):
            yield part.match(name)[1], part.match(other)[1], name


def test_imports_go_one_way_with_no_circle():
    graph = {name: set(imported(name)) & set(MODULES) for name in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)
    for name, path in MODULES.items():
        if name.startswith("nn_core") and name != "nn_core.cli.serve":
            assert not re.search(r"(from|import) (ui|streamlit)\b", path.read_text("utf-8")), name


def test_each_folder_of_live_imports_only_those_before_it():
    found = set(imports_within("nn_core.live"))
    assert {own for own, _, _ in found} == set(LIVE)
    assert {name for own, other, name in found if LIVE.index(other) > LIVE.index(own)} == set()


def test_a_view_imports_no_other_view():
    found = imports_within("nn_core.live.views")
    assert {(name, other) for own, other, name in found if own != other} == set()


def test_a_views_scripts_and_style_sheets_use_no_other_views():
    uses = set()
    for path in (path for view in VIEWS for path in (STATIC / view).rglob("*.*s")):
        text, own = path.read_text("utf-8"), path.relative_to(STATIC)
        # Imports and url() are relative to the file, and the sheets that a script loads to static/.
        used = [path.parent / each for each in re.findall(r"""["'`(](\.\.?/[\w./-]+)""", text)]
        sheets = re.findall(r'loadSheet\("([\w./-]+)', text)
        assert len(sheets) == text.count("loadSheet("), f"{own} must name each sheet outright"
        used += [STATIC / each for each in sheets]
        uses |= {(own, each.resolve().relative_to(STATIC.resolve()).parts[0]) for each in used}
    assert {"lib", "charts"} <= {folder for _, folder in uses}
    assert {(own, folder) for own, folder in uses if folder in VIEWS - {own.parts[0]}} == set()


def test_no_view_gives_an_element_a_class_that_another_view_styles():
    """A sheet stays loaded when its page is left, so it would restyle another page's namesake."""

    def found(view, files, pattern):
        texts = (path.read_text("utf-8") for path in (STATIC / view).rglob(files))
        return {name for text in texts for name in re.findall(pattern, text, re.MULTILINE)}

    for view in VIEWS:
        styled = found(view, "*.css", r"^\s*(?:\.gn )?\.(gn-[\w-]+)(?: \{|,)$")
        assert styled or not any((STATIC / view).glob("*.css"))
        for other in VIEWS - {view}:
            assert styled & found(other, "*.js", r"(?<!\.)gn-[\w-]+") == set(), (view, other)


def test_one_module_touches_streamlits_private_api():
    texts = {path: path.read_text("utf-8") for path in [*FILES, *ROOT.glob("pages/*.py")]}
    users = [path.name for path in texts if re.search(r"streamlit\.(runtime|proto)", texts[path])]
    assert users == ["private.py"]
