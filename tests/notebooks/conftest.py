import sys
from types import SimpleNamespace

import pytest

from nn_core.config import PARTS


@pytest.fixture
def notebook(monkeypatch):
    """Stands in for IPython. It has the `variables` that were set, and the progress `lines`."""
    variables, lines = {}, []

    def display(bundle, **_):
        lines.append(bundle["text/plain"])
        return SimpleNamespace(update=display)

    shell = SimpleNamespace(kernel=None, push=variables.update)
    ipython = SimpleNamespace(get_ipython=lambda: shell, version_info=(9, 0))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    return SimpleNamespace(variables=variables, lines=lines)


@pytest.fixture(autouse=True)
def forget_own_parts():
    before = [(parts, set(parts)) for parts in PARTS.values()]
    yield
    for parts, names in before:
        for name in set(parts) - names:
            del parts[name]
