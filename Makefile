PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready
TOOLS := $(CURDIR)/.tools

.PHONY: test lint

test: $(READY)
	$(BIN)/pytest -q -n auto -m "not tools and not model and not agents"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

include make/*.mk
