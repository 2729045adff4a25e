PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow install lint lock

run: install
	$(BIN)/maskbench run $(ARGS)

# Three at a time fill two cores, since many of these wait for a limit or for another process.
test: .venv/dev.installed
	$(BIN)/pytest -n 3 --dist worksteal -m "not slow" $(ARGS)

test-slow: .venv/dev.installed
	$(BIN)/pytest -n 2 --dist worksteal -m slow $(ARGS)

install: .venv/run.installed

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" $(BIN)/cython-lint $$(find impls maskbench -name '*.pyx' -o -name '*.pxd')
	$(BIN)/mypy
	$(BIN)/deptry .
	$(BIN)/lint-imports --no-cache

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate --all-extras pyproject.toml -o requirements/dev.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate -c requirements/dev.txt pyproject.toml -o requirements/run.txt

# No rule watches the .pyx files: maskbench rebuilds those itself when it next needs them.
.venv/run.installed: requirements/run.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "maskbench needs Python 3.11 or newer: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements/run.txt
	$(BIN)/pip install -q --no-deps --no-build-isolation -e .
	touch $@

.venv/dev.installed: requirements/dev.txt .venv/run.installed
	$(BIN)/pip install -q -r requirements/dev.txt
	touch $@
