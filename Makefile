PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000
AXE := .venv/node_modules/axe-core/axe.min.js
# Each worker has one core, on which a second thread would only spin.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest

.PHONY: run test test-slow compiled lint translations

run: .venv/.run
	@$(BIN)/wattnext serve --port $(PORT)

test: .venv/.dev $(AXE) compiled
	$(PYTEST) -n 2 --dist worksteal

test-slow: .venv/.dev compiled
	$(PYTEST) -m 'slow and not alone' -n 2 --dist worksteal
	$(PYTEST) -m alone

# For the servers and jobs that tests start, also where Python is told to keep no bytecode.
compiled: .venv/.dev
	@$(BIN)/python -m compileall -q webshop rasch

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Adds new texts to each language's file, with an empty translation to fill in.
translations: .venv/.dev
	$(BIN)/pybabel -q extract -F webshop/translations/babel.toml -k later --no-location --omit-header -o .venv/messages.pot .
	$(BIN)/pybabel -q update -i .venv/messages.pot -o webshop/translations/nl.po -l nl -N --ignore-obsolete --no-wrap

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wattnext needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Without npm, the accessibility test is skipped.
$(AXE): | $(BIN)/pip
	-npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@4

.venv/.run: pyproject.toml | $(BIN)/pip
	@echo "Installing Wattnext in .venv, which takes a minute the first time."
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.run
