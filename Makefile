PYTHON ?= python3
BIN := .venv/bin
# uv is quicker, and used if it is there; Python's own pip is enough.
INSTALL := $(if $(shell command -v uv),uv pip install -q --python .venv --compile-bytecode,$(BIN)/python -m pip install -q --disable-pip-version-check)
# A lock lists every package. Without --no-deps, an older pip takes `name[extra]` for one that is unpinned.
INSTALL_LOCK := $(INSTALL) --no-deps --require-hashes -r
LOCK := uv pip compile -q --universal --generate-hashes --python-version 3.11 --no-header --no-annotate pyproject.toml

.PHONY: install run test lint demo lock schema

install: .venv/.installed
	@$(BIN)/python -m compileall -q app

run: install
	$(BIN)/backline serve $(ARGS)

test: install .venv/.dev-installed
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: install .venv/.dev-installed
	$(BIN)/python -m demo $(ARGS)

schema: install
	$(BIN)/backline config schema > docs/backline.schema.json

lock:
	$(LOCK) --extra build --extra dev -o requirements-dev.lock
	$(LOCK) --extra build --constraint requirements-dev.lock -o requirements.lock

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Backline needs Python 3.11 or later; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: .venv/pyvenv.cfg requirements.lock pyproject.toml
	$(INSTALL_LOCK) requirements.lock
	$(INSTALL) --no-deps --no-build-isolation -e .
	@touch $@

.venv/.dev-installed: .venv/.installed requirements-dev.lock
	$(INSTALL_LOCK) requirements-dev.lock
	@touch $@
