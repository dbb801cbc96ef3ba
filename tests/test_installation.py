"""The README's commands for installing and for the demo. Its third, `make test`, runs the tests."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.pages import ROOT, blocks
from tests.workflow.checkout import ENVIRONMENT, copy_checkout

pytestmark = pytest.mark.slow
INSTALL, DEMO, TEST = (
    line.split("#")[0].split() for line in blocks("README.md", "sh")[0].splitlines()
)


def test_a_plain_installation_runs_the_readme_in_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    clean = {name: value for name, value in ENVIRONMENT.items() if name != "PYTHONPATH"}
    clean["PATH"] = f"{tmp_path / 'venv/bin'}:{clean['PATH']}"
    subprocess.run(INSTALL, cwd=ROOT, env=clean, check=True)
    for line in blocks("README.md", "console")[0].splitlines():
        if line.startswith("$ "):
            subprocess.run(line.split()[1:], cwd=tmp_path, env=clean, check=True)
    assert len(pd.read_csv(tmp_path / "findings/ranked.csv")) == 4000


def test_the_demo_ends_with_a_table_in_which_the_default_beats_a_constant(tmp_path):
    copy_checkout(tmp_path)
    (tmp_path / "Makefile").write_bytes((ROOT / "Makefile").read_bytes())
    venv = Path(sys.prefix)  # which has all that the demo would install
    line = [*DEMO, f"VENV={venv}", f"--assume-old={venv}/.demo"]
    subprocess.run(line, cwd=tmp_path, env=ENVIRONMENT, check=True)
    means = pd.read_csv(tmp_path / "results/demo/tables/default/table2_mae.csv").iloc[-1]
    assert means["auto"] < means["Always 0.2"]


def test_the_test_command_is_the_one_that_ci_runs():
    assert " ".join(TEST) in (ROOT / ".ci/run").read_text().splitlines()
