"""Agreement with the authors' programs."""

from pathlib import Path

import pandas as pd
import pytest

from puprior.base.priors import alpha_from_label_frequency
from puprior.baselines import bbe, dedpul, km, tice
from puprior.baselines.support.hull import Hull
from puprior.prior.sample import Sample

FOLDER = Path(__file__).parent / "reference"
EXPECTED = pd.read_csv(FOLDER / "expected.csv", index_col=["dataset", "method", "quantity"])


class Case:
    def __init__(self, name):
        self.name, table = name, pd.read_csv(FOLDER / f"{name}.csv")
        self.labeled, self.folds = table.s.to_numpy() == 1, table.fold.to_numpy()
        self.X = table.filter(regex="^x" if "x1" in table else "score").to_numpy()
        self.scores = Sample(table.score.to_numpy(), self.labeled)

    def expected(self, method, quantity):
        row = EXPECTED.loc[self.name, method, quantity]
        return pytest.approx(row.value, abs=row.tolerance)


@pytest.fixture(params=EXPECTED.index.unique("dataset"))
def case(request):
    return Case(request.param)


def test_km_kernel_and_distance(case):
    kernel, width = km.kernel_matrix(case.X, case.labeled)
    hull = Hull(kernel, case.labeled)
    assert width == case.expected("KM", "sigma")
    assert hull.separation == case.expected("KM", "D")
    assert hull.distance(hull.approach(hull.start, 4, 128), 4) == case.expected("KM", "d(4)")


def test_km_estimates(case):
    sample = Sample(case.X, case.labeled)
    assert km.estimate_km1(sample).alpha == case.expected("KM1", "alpha")
    assert km.estimate_km2(sample).alpha == case.expected("KM2", "alpha")


def test_tice(case):
    first = tice.label_frequency(case.X, case.labeled, case.folds, 0.5)
    second = tice.label_frequency(case.X, case.labeled, case.folds, first)
    assert first == case.expected("TIcE", "c_iteration1")
    assert second == case.expected("TIcE", "c")
    assert alpha_from_label_frequency(second, 400, 800) == case.expected("TIcE", "alpha")


def test_bbe(case):
    assert bbe.estimate(case.scores).alpha == case.expected("BBE", "alpha")


def test_dedpul(case):
    ratio = dedpul.density_ratio(case.scores)
    assert ratio.mean() == case.expected("DEDPUL", "mean_r")
    assert ratio.max() == case.expected("DEDPUL", "max_r")
    assert dedpul.estimate(case.scores).alpha == case.expected("DEDPUL", "alpha")
