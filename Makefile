PYTHON ?= python3
VENV ?= .venv
CORES ?= all
MARKERS ?= not slow
# On Linux, torch comes with gigabytes of CUDA unless it is taken from this index. Empty: as pip does.
CPU_TORCH ?= $(if $(filter Linux,$(shell uname)),https://download.pytorch.org/whl/cpu)
BIN := $(VENV)/bin
# Compiling only the modules that are imported is quicker than compiling all at installation.
# It needs Python's cache, which many containers switch off.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo reference test test-all pytest test-cluster lint docs bench accuracy install

demo: $(VENV)/.demo
	$(BIN)/python -m puprior.study.outputs.progress --cores $(CORES) --config preset=demo
	@cut -d'|' -f2,5,6 results/demo/tables/default/table1_all_methods.md

# The run in docs/results.md, copied to results/reference/ and figures/reference/ at the end.
# Needs the real data sets, and takes hours. With CONFIG=resume_from=results/reference, only what is new runs.
reference: install
	$(BIN)/snakemake $(TARGETS) --cores $(CORES) --configfile workflow/reference.yaml $(if $(CONFIG),--config $(CONFIG))
	$(BIN)/python -m puprior.study.outputs.publish

# The three run side by side, because lint and the manual each leave all cores but one idle.
test: install
	$(MAKE) --no-print-directory --jobs 3 lint docs pytest

# Also the tests that start Snakemake again: reruns, interruptions and other plans.
test-all:
	$(MAKE) --no-print-directory test MARKERS=

pytest: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup -m '$(MARKERS)'

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-cluster: install
	PATH="$(abspath $(BIN)):$$PATH" tests/cluster/run.sh

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy

# The manual, in site/. A broken link or an unknown name is an error.
docs: install
	$(BIN)/python docs/stage.py
	$(BIN)/zensical build --clean --strict

# Speed and memory, each against a baseline in the same run. The machine must be idle.
bench: install
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks speed

# Errors and coverage against true labels. It takes hours.
accuracy: install
	$(BIN)/python -m benchmarks accuracy

install: $(VENV)/.installed

INSTALL := $(BIN)/pip install --quiet --constraint envs/constraints.txt

$(VENV)/.installed: pyproject.toml envs/constraints.txt src/puprior/__init__.py
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --no-compile --editable '.[dev]'
	touch $@ $(VENV)/.demo

$(VENV)/.demo: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(if $(CPU_TORCH),-$(INSTALL) --retries 1 --index-url $(CPU_TORCH) --no-deps torch)
	$(INSTALL) --editable '.[workflow]'
	touch $@
