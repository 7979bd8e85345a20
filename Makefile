PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
CORPUS ?= ../shared/corpus
PUBLIC ?= ../shared/public

.PHONY: demo test lint models accuracy bench docs

demo: $(VENV)/.installed
	$(BIN)/webclass demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto

# mypy and import-linter do not follow setup.py's folder mapping, so they read a built copy.
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lint/webclass && mkdir -p build/lint
	cp -Rp webclass build/lint/ && cp -Rp spiders pipelines ontology models build/lint/webclass/
	cd build/lint && $(BIN)/mypy --config-file ../../pyproject.toml webclass
	cd build/lint && $(BIN)/lint-imports --no-cache ../../pyproject.toml

models: $(VENV)/.installed
	$(BIN)/python benchmarks/values.py train --corpus $(CORPUS)
	$(BIN)/python benchmarks/train_models.py --corpus $(CORPUS) --public $(PUBLIC)

accuracy: $(VENV)/.installed
	$(BIN)/python benchmarks/accuracy.py --corpus $(CORPUS) --public $(PUBLIC)

bench: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/speed --corpus $(CORPUS) $(ARGS)

docs: $(VENV)/.installed
	$(BIN)/python docs/write_vocabulary.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
