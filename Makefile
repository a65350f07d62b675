PYTHON ?= python3
BIN := .venv/bin
TORCH := .venv/torch
PYTEST := $(or $(wildcard $(TORCH)/tests/bin/python),$(BIN)/python) -m pytest -q --dist worksteal

.PHONY: run quick test test-rounding lint torch

run: .venv/run.ready
	$(BIN)/python -m nn_core serve $(ARGS)

quick: .venv/dev.ready
	$(PYTEST) -n auto --maxprocesses 4 --ignore tests/browser -m "not browser and not slow" $(ARGS)

test: .venv/dev.ready
	$(PYTEST) -n 3 $(ARGS)

# Nehalem is an old x86 kernel of OpenBLAS, which adds in another order than any recent one.
ENGINE := engine datasets runs lessons test_release.py
test-rounding: .venv/dev.ready
	OPENBLAS_CORETYPE=Nehalem $(PYTEST) -n 2 --thorough $(ENGINE:%=tests/%)

lint: .venv/dev.ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx biome ci

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Glassnet needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/run.ready: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev.ready: requirements-dev.txt .venv/run.ready
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@

# PyTorch's CPU build from conda-forge, which loads only in the Python that comes with it.
# That Python is given the packages of .venv, and then runs the tests.
SITE := -c 'import site; print(site.getsitepackages()[0])'
torch: $(TORCH)/tests/bin/python
$(TORCH)/tests/bin/python: | $(BIN)/python
	micromamba create -qy -p $(abspath $(TORCH)) -c conda-forge 'pytorch=*=cpu_generic*' \
	  python=$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_python_version())')
	$(TORCH)/bin/python -m venv --system-site-packages --without-pip $(TORCH)/tests
	$(BIN)/python $(SITE) > "$$($@ $(SITE))/glassnet.pth"

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
