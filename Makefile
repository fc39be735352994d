# Needs only Python 3.11+ and make. Everything is installed into .venv.
PYTHON ?= $(firstword $(shell for name in python3 python3.11 python3.12 python3.13 python3.14 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done))
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint messages requirements

run: .venv/.run
	exec $(BIN)/python manage.py serve --demo --port $(PORT)

test: .venv/.test
	$(BIN)/python -m pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: export REFEREE_DATA_DIR := .venv/lint-data
lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/mypy

# Needs gettext. Translate the empty entries that it adds to django.po, then run it again.
# The compiled catalogue is committed, so that running Referee needs no gettext.
messages: export REFEREE_DATA_DIR := .venv/lint-data
messages: .venv/.run
	$(BIN)/python manage.py makemessages --locale es
	for po in $(wildcard platform/referee/locale/*/*/*.po client/*/locale/*/*/*.po); do \
		msgfmt --statistics --output-file $${po%.po}.mo $$po; done

# Pins what pyproject.toml asks for. Add ARGS=--upgrade to move the pins.
PIN = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make requirements" $(ARGS)
requirements: .venv/.run
	$(BIN)/python -m pip install --quiet uv
	$(PIN) --extra s3 --output-file requirements.txt
	$(PIN) --all-extras --constraint requirements.txt --output-file requirements-dev.txt

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "Referee needs Python 3.11 or newer on PATH."; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. This takes a minute or two, once."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

.venv/.test: requirements-dev.txt .venv/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
