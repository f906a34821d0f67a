PYTHON ?= python3
# uv is quicker, and is used if it is there. `make UV=` uses Python's own pip all the same.
UV ?= $(shell command -v uv)
BIN := .venv/bin
INSTALL := $(if $(UV),$(UV) pip install -q --python .venv --compile-bytecode,$(BIN)/python -m pip install -q --disable-pip-version-check)
# A lock lists every package. Without --no-deps, an older pip takes `name[extra]` for one that is unpinned.
INSTALL_LOCK := $(INSTALL) --no-deps --require-hashes -r
INSTALLER := $(if $(UV),uv,pip; this takes about a minute)
LOCK := uv pip compile -q --universal --generate-hashes --python-version 3.11 --no-header --no-annotate pyproject.toml
PYTEST := $(BIN)/pytest -n auto --dist worksteal

.PHONY: install install-dev run test test-all lint demo lock schema clean

install: .venv/.installed
	@$(BIN)/python -m compileall -q app

install-dev: install .venv/.dev-installed

run: install
	$(BIN)/backline serve $(ARGS)

test: install-dev
	$(PYTEST) --quick $(ARGS)

test-all: install-dev
	$(PYTEST) $(ARGS)

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: install-dev
	$(BIN)/python -m demo $(ARGS)

schema: install
	$(BIN)/backline config schema > docs/backline.schema.json

lock:
	$(LOCK) --extra build --extra dev -o requirements-dev.lock
	$(LOCK) --extra build --constraint requirements-dev.lock -o requirements.lock

clean:
	rm -rf .venv

# Each step leaves a stamp only when it has succeeded, so an interrupted install is taken up again.
.venv/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Backline needs Python 3.11 or later; try make PYTHON=python3.11")'
	@echo "Creating .venv with $$($(PYTHON) --version)"
	@$(PYTHON) -m venv --clear .venv
	@touch $@

.venv/.installed: .venv/.created requirements.lock pyproject.toml
	@echo "Installing Backline and the $$(grep -c == requirements.lock) packages of requirements.lock with $(INSTALLER)"
	@$(INSTALL_LOCK) requirements.lock
	@$(INSTALL) --no-deps --no-build-isolation -e .
	@echo "Installed $(BIN)/backline"
	@touch $@

.venv/.dev-installed: .venv/.installed requirements-dev.lock
	@echo "Installing the test and lint tools of requirements-dev.lock with $(INSTALLER)"
	@$(INSTALL_LOCK) requirements-dev.lock
	@touch $@
