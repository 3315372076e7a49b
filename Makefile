PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test coverage lint check-install check-windows bench docs

run: .venv/installed
	@$(BIN)/matinee

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4

coverage: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --cov --cov-report=term --cov-report=html

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

check-install: .venv/installed-dev
	$(BIN)/python -m tests.check_install

check-windows: .venv/installed-dev
	$(BIN)/python -m tests.check_windows

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks.bench $(BENCH)

docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@$(BIN)/python -c "open('$@', 'w')"

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@$(BIN)/python -c "open('$@', 'w')"
