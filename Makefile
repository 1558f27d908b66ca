PYTHON ?= python3
BIN := .venv/bin

# These run whole servers, weeks of play or large sites.
SLOW := tests/hosting tests/cli/test_running.py tests/docs/test_hosting_pages.py \
	tests/mail/incoming/test_pipe_lmtp_and_imap.py tests/store/test_costs.py \
	tests/deadlines/test_a_month.py tests/deadlines/test_fair_clocks.py \
	tests/deleting/test_deleting.py tests/book/test_valid_books.py
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 -m "not browser and not install"

.PHONY: demo new-demo test test-slow test-browser test-install lint

demo: .venv/.run
	@$(BIN)/pbp demo --open --keep .demo

new-demo:
	rm -rf .demo
	@$(MAKE) --no-print-directory demo

test: .venv/.dev
	$(PYTEST) $(addprefix --ignore=,$(SLOW))

test-slow: .venv/.dev
	$(PYTEST) $(SLOW)

# Needs Chromium, chromedriver, WebKitWebDriver and Xvfb on the PATH.
test-browser: .venv/.dev
	$(BIN)/pytest -n 2 -m browser

# Builds the package and installs it afresh, so it needs the network.
test-install: .venv/.dev
	$(BIN)/pytest -m install

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbp needs Python 3.11 or later. Name one like: make demo PYTHON=python3.12")'
	@$(PYTHON) -c 'import sys, importlib.util as u; sys.exit(not u.find_spec("ensurepip") and "This Python cannot make a virtual environment. On Debian or Ubuntu, run: sudo apt install python%d.%d-venv" % sys.version_info[:2])'
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.run
