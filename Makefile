PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python tools/install.py

# An optional local copy of the data sets, tried before their URLs.
ifneq ($(wildcard ../shared/data),)
export ELMBENCH_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: run reproduce-tables test test-quick test-lowest test-newest lint docs outputs site peers bench agreement false_positives forecasts ablation guards defaults illustration clean
.NOTPARALLEL:

run: $(VENV)/.installed
	$(BIN)/elmbench run configs/quick.yaml

reproduce-tables: $(VENV)/.gp
	$(BIN)/elmbench run configs/trop.yaml
	$(BIN)/elmbench run configs/multi.yaml

test-quick: SELECT = -m "not slow"
test test-quick: $(VENV)/.dev $(VENV)/.gp $(VENV)/.catboost $(VENV)/.fast
	@# Many tests start processes, and each would compile the source anew where Python may not store bytecode.
	@$(BIN)/python -m compileall -q elmbench
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(SELECT)

# PyTorch would add gigabytes to each of these. Name it with EXTRAS=gp.
test-lowest test-newest: test-%:
	$(PYTHON) -m venv build/$*
	build/$*/bin/python tools/install.py --$* dev dask ets optuna parquet xlsx catboost fast $(EXTRAS)
	build/$*/bin/pytest --numprocesses 2 --dist worksteal -m "not slow"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy elmbench
	$(BIN)/lint-imports --no-cache

docs: $(VENV)/.dev
	$(BIN)/python tools/manual/refresh.py

outputs: $(VENV)/.dev $(VENV)/.gp $(VENV)/.catboost
	$(BIN)/python tools/manual/outputs.py $(FLAGS)

site: $(VENV)/.dev
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir tools/manual . build/site

peers: $(VENV)/.peers $(VENV)/.gp $(VENV)/.fast

# With FLAGS=--docs, a benchmark also writes its tables into the docs.
bench: peers
	$(BIN)/python benchmarks/bench.py $(FLAGS)

agreement false_positives forecasts ablation guards defaults illustration: $(VENV)/.installed
	$(BIN)/python benchmarks/$@.py $(FLAGS)

clean:
	rm -rf $(VENV) build dist .mypy_cache .pytest_cache .ruff_cache .hypothesis

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	@$(INSTALL)
	@touch $@

$(VENV)/.dev: $(VENV)/.installed
	@$(INSTALL) dev dask ets optuna parquet xlsx
	@touch $@

$(VENV)/.peers: $(VENV)/.installed
	@$(INSTALL) peers
	@touch $@

# Some platforms have no wheels for these. The script leaves the stamp only if it succeeds, and make goes on either way.
$(VENV)/.gp $(VENV)/.catboost $(VENV)/.fast: $(VENV)/.%: $(VENV)/.installed
	@$(INSTALL) --optional $*
