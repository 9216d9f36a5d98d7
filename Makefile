# Each target sets up what it needs in .venv. Choose the Python with `make PYTHON=python3.12 test`.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# The tests that need no extra, and the docstring examples. A warning fails them.
BASE_TESTS := -q -W error -m "not (neural or sdv or sql or spark or browser or tools)" \
	tests --doctest-modules src --ignore src/cellsift/spark

.PHONY: demo test test-in check format raha clean

demo: .venv/.base
	@mkdir -p build/demo
	$(BIN)/cellsift scan examples/orders.csv -o build/demo/report.html -o build/demo/report.xlsx
	@echo
	$(BIN)/cellsift fix examples/orders.csv -o build/demo/orders.fixed.csv
	@echo
	$(BIN)/cellsift evaluate examples/orders.csv examples/orders.clean.csv --labels 0 5 20
	@echo
	@echo "Open build/demo/report.html, or label rows with: $(BIN)/cellsift label examples/orders.csv"

test: check
	$(BIN)/pytest $(BASE_TESTS)

# The same tests in an environment that is already set up: `make test-in ENVIRONMENT=folder`.
test-in:
	$(ENVIRONMENT)/bin/pytest -p no:cacheprovider $(BASE_TESTS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The baseline for benchmarks/. Its old pins need an environment of their own, and Python 3.11 or 3.12.
raha:
	$(PYTHON) -m venv .venv-raha
	.venv-raha/bin/python -m pip install --quiet -r benchmarks/baselines/raha-requirements.txt

clean:
	rm -rf .venv .venv-* build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.base
	$(INSTALL) --editable ".[dev]"
	@touch $@
