PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel clean

demo: .venv/.base
	$(BIN)/annoport demo

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

# Build the release into dist/, and try it in a clean environment.
wheel:
	rm -rf build dist
	$(PYTHON) -m venv build/tools
	build/tools/bin/pip install --quiet build
	build/tools/bin/python -m build --quiet
	$(PYTHON) -m venv build/venv
	build/venv/bin/pip install --quiet dist/*.whl
	build/venv/bin/python .ci/check_wheel.py dist

# Forget compiled kernels.
clean:
	find src -name '*.nb[ci]' -delete

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
