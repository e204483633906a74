PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint site bench coverage faults

demo: .venv/.installed
	$(BIN)/reportgen run configs/pima.yaml

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses auto --dist loadgroup

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

site: .venv/.installed
	$(BIN)/reportgen run configs/*.yaml -o reports/gallery --quiet
	$(BIN)/reportgen site reports/gallery -o site --prune

bench: .venv/.installed-test .venv/.installed-boosters
	$(BIN)/python -m benchmarks

coverage: .venv/.installed
	$(BIN)/python -m benchmarks.coverage

faults: .venv/.installed
	$(BIN)/python -m benchmarks.faults

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(PIP) --editable '.[$*]'
	touch $@
