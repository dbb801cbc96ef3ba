import hashlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits

from puprior.base.errors import InputError
from puprior.study.datasets import Unavailable
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.sources import is_offline, locate, mirror_folder
from tests.study.datasets.packing import CATALOGUE, put

PACKAGED = {
    "abalone": (4177, 8, 1307),
    "airfoil": (1503, 5, 820),
    "casp": (45730, 9, 8113),
    "concrete": (1030, 8, 490),
    "landsat": (6435, 36, 1508),
    "molbio": (3190, 287, 768),
    "pageblock": (5472, 10, 559),
    "pima": (768, 8, 268),
    "wine": (6497, 11, 4113),
}


@pytest.mark.filterwarnings("ignore:The xlrd engine is deprecated")
@pytest.mark.parametrize("name", PACKAGED)
def test_packaged_sets_have_their_counts(tmp_path, name):
    source = locate(CATALOGUE[name], tmp_path, offline=True)
    dataset, record = binarize(source)
    assert (*dataset.X.shape, dataset.y.sum()) == PACKAGED[name]
    assert np.isfinite(dataset.X).all()
    assert record["source"] == "package"
    assert bool(record["differs"]) == (name == "pageblock")
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in source.paths]
    assert list(record["checksums"].values()) == digests


def test_digits_are_those_of_scikit_learn(tmp_path):
    dataset, _ = binarize(locate(CATALOGUE["digits"], tmp_path, offline=True))
    X, digit = load_digits(return_X_y=True)
    assert np.array_equal(dataset.X, X)
    assert np.array_equal(dataset.y, digit % 2 == 0)


def test_without_libarchive_only_archives_are_unavailable(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "libarchive", None)
    for name in "digits", "pima":
        assert binarize(locate(CATALOGUE[name], tmp_path, offline=True))[0].y.any()
    put(tmp_path, {"bank/bank.zip": b""})
    with pytest.raises(Unavailable, match="libarchive"):
        binarize(locate(CATALOGUE["bank"], tmp_path, offline=True))


def test_the_mirror_comes_first_then_the_package_then_upstream(tmp_path):
    entry, cache, mirror = CATALOGUE["landsat"], tmp_path / "raw", tmp_path / "mirror"
    assert locate(replace(entry, package=None), cache, mirror).kind == "upstream"
    paths = put(mirror, {"landsat/sat.trn.gz": b"", "landsat/notes.txt": b""})
    assert locate(entry, cache, mirror).kind == "package"
    paths = paths[:1] + put(mirror, {"landsat/sat.tst": b""})
    assert locate(entry, cache, mirror).paths == paths


def test_offline_only_files_at_hand_serve(tmp_path):
    entry = CATALOGUE["nips"]
    with pytest.raises(Unavailable, match=r"downloads are off\. Put NIPS_1987-2015\.csv in"):
        locate(entry, tmp_path, offline=True)
    put(tmp_path, {"nips/NIPS_1987-2015.csv": b""})
    assert locate(entry, tmp_path, offline=True).kind == "supplied"
    put(tmp_path / "nips", {entry.urls[0].name: b""})
    assert locate(entry, tmp_path, offline=True).kind == "upstream"


def test_a_missing_package_is_named(tmp_path):
    entry = CATALOGUE["pima"]
    entry = replace(entry, package=replace(entry.package, files=["absent_package/pima.dat"]))
    with pytest.raises(Unavailable, match=r"no public address and .* absent_package is not"):
        locate(entry, tmp_path)


def test_config_and_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("PUPRIOR_MIRROR", str(tmp_path / "absent"))
    assert mirror_folder(str(tmp_path)) == tmp_path
    with pytest.raises(InputError, match="absent' is not a folder"):
        mirror_folder()
    for value, offline in {"1": True, "true": True, "0": False, "": False}.items():
        monkeypatch.setenv("PUPRIOR_OFFLINE", value)
        assert is_offline() == offline
        assert is_offline(True)


def test_planning_needs_no_numerical_library():
    code = "import sys, puprior.study.datasets.sources; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
