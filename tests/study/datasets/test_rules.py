"""The data rules through real Snakemake, with a loopback server as the only upstream."""

import csv
import hashlib
import os
import subprocess
import sys

import pytest

from puprior.study.datasets import Unavailable
from puprior.study.datasets.store import load_dataset
from tests.study.datasets.packing import ROOT, put

pytestmark = pytest.mark.slow

TABLE = b"x,y\n1,1\n2,0\n"


@pytest.fixture
def snakemake(server, tmp_path):
    entry = f"toy: {{files: [toy.csv], positive: [1], urls: ['{server.url}/toy.csv']}}"
    put(tmp_path, {"data/catalogue.yaml": entry})
    environment = {key: value for key, value in os.environ.items() if "PUPRIOR" not in key}
    # Should the preset ever ask for a set outside the packages, that request ends here too.
    environment |= {"http_proxy": server.url, "https_proxy": server.url}

    def run(*config, targets=("datasets",)):
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", "1"]
        command += ["--snakefile", ROOT / "Snakefile", "--directory", tmp_path]
        command += ["--config", "preset=smoke", "run_name=test", "offline=false", *config]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        return result.returncode, result.stdout + result.stderr

    return run


def test_a_run_goes_on_without_a_set_and_picks_it_up_later(snakemake, server, tmp_path):
    def table():
        with (tmp_path / "results/smoke/tables/test/datasets.csv").open() as stream:
            return {row["dataset"]: row for row in csv.DictReader(stream)}

    sets = "datasets=[toy,lifesci,pima]"
    server.replies["/toy.csv"] = [404, TABLE]
    status, output = snakemake(sets)
    assert status == 0, output
    assert "Data set lifesci is unavailable" in output
    assert "No copy" in table()["lifesci"]["reason"]
    assert f"Data set toy is unavailable. {server.url}/toy.csv answered 404" in output
    assert table()["pima"]["rows"] == "768"
    assert table()["toy"]["status"] == table()["lifesci"]["status"] == "unavailable"
    with pytest.raises(Unavailable, match="404"):
        load_dataset(tmp_path / "data/processed/toy.npz")

    status, output = snakemake(sets)
    assert status == 0, output
    assert "dataset=pima" not in output
    assert table()["toy"]["checksums"] == f"toy.csv={hashlib.sha256(TABLE).hexdigest()}"

    assert "Nothing to be done" in snakemake(sets, "offline=true")[1]
    assert server.requests["/toy.csv"] == 2


@pytest.mark.parametrize(("name", "reason"), [("lifesci", "no public address"), ("toy", "404")])
def test_strict_makes_an_unavailable_set_fatal(snakemake, tmp_path, name, reason):
    target = "data/processed/toy.npz"
    status, output = snakemake(f"datasets=[{name}]", "strict=true", targets=[target])
    assert status != 0
    assert reason in output
    assert not (tmp_path / target).exists()
