PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready
WHEELS := $(CURDIR)/.venv/wheels
TOOLS := $(CURDIR)/.tools

.PHONY: test lint demo docs

test: $(READY)
	$(BIN)/pytest -q -n auto -m "not tools and not model and not agents"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(READY)
	PATH="$(BIN):$$PATH" PIP_NO_INDEX=1 PIP_FIND_LINKS="$(WHEELS)" sh examples/demo/run.sh

docs: $(READY)
	$(BIN)/gatepost explain --format markdown > docs/rules.md

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@# pre-commit builds its hook environments from these, so that tests and the demo need no network.
	$(BIN)/python -m pip wheel --quiet --wheel-dir $(WHEELS) . hatchling
	rm $(WHEELS)/gatepost-*.whl
	touch $@

include make/*.mk
