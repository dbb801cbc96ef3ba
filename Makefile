PYTHON ?= python3
VENV ?= .venv
CORES ?= all
BIN := $(VENV)/bin

.PHONY: demo reference test test-cluster lint bench install

demo: install
	$(BIN)/snakemake --cores $(CORES) --quiet rules --config preset=demo
	@echo "Done. Start with results/demo/tables/default/table2_mae.md and figures/demo/default/"

# The run in docs/results.md, copied to results/reference/ and figures/reference/ at the end.
# Needs the real data sets, and takes hours.
reference: install
	$(BIN)/snakemake --cores $(CORES) --configfile workflow/reference.yaml
	$(BIN)/python -m puprior.study.outputs.publish

test: lint
	$(BIN)/pytest --numprocesses auto --dist loadgroup

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-cluster: install
	PATH="$(abspath $(BIN)):$$PATH" tests/cluster/run.sh

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install
	$(BIN)/python -m benchmarks

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[dev]'
	touch $@
