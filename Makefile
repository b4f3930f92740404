PYTHON ?= python3
BIN := .venv/bin
# pip is told not to compile, so Python must be free to: otherwise every process compiles Dagster afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs bench install

demo: install
	$(BIN)/playlens models
	$(BIN)/playlens demo demo
	$(BIN)/playlens up demo

test: install
	$(BIN)/playlens models
	$(BIN)/python -m pytest -n 2 --dist loadgroup

# mypy and import-linter cannot follow a package that is spread over several folders, so they read a tree of links.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/playlens
	ln -s "$(CURDIR)"/src/playlens/* "$(CURDIR)"/assets "$(CURDIR)"/resources "$(CURDIR)"/sensors "$(CURDIR)"/quality build/typed/playlens
	cd build/typed && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p playlens

docs: install
	$(BIN)/python docs/generate.py

bench: install
	$(BIN)/python benchmarks/speed.py $(OPTIONS)

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("playlens needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile -c constraints.txt -e ".[dev]"
	$(BIN)/python -m pip install -c constraints.txt --no-deps emotiefflib
	touch $@
