import numpy as np
import pandas as pd
import pytest
from pytest import approx

import puprior
from puprior import EstimateWarning, InputError, PosteriorClassifier, PUExtraTrees
from puprior.classifiers.batches import batch_share
from tests.pages import ROOT
from tests.samples import gaussians


def rows(alpha, n_labeled=0, seed=1):
    X, s, y = gaussians(alpha, n_labeled, 2000, shift=2.5, seed=seed)
    return pd.DataFrame(X + 10, columns=["seconds", "size"]), s, y


@pytest.fixture(scope="module")
def model():
    return PosteriorClassifier(random_labels=True).fit(*rows(0.25, 800, seed=0)[:2])


def test_a_batchs_interval_holds_after_a_model_was_fitted_to_the_obvious_positives():
    X, _, y = gaussians(0.4, 0, 4000, shift=2.5, seed=0)
    s = y & (np.random.default_rng(0).random(4000) < np.where(X.sum(axis=1) > 5, 0.6, 0.1))
    later = gaussians(0.4, 0, 2000, shift=2.5, seed=1)[0]
    default, vouched = (
        PosteriorClassifier(random_labels=vouched).fit(X, s).estimate_share(later).interval
        for vouched in (False, True)
    )
    assert default[0] < vouched[1] < 0.4 < default[1]


def test_the_share_is_the_fixed_point_of_expectation_maximisation():
    p, share = np.random.default_rng(0).beta(0.4, 0.5, 500), 0.2
    for _ in range(500):
        odds = p / (1 - p) * share / (1 - share) * 0.8 / 0.2
        share = np.mean(odds / (1 + odds))
    found = batch_share(p, 0.2, None, 0.9)
    assert found.alpha == approx(share, abs=1e-4)
    assert found.probabilities == approx(odds / (1 + odds), abs=1e-3)


@pytest.mark.parametrize("share", [0, 0.05, 0.25, 0.6, 0.95])
def test_a_batch_gets_its_own_share_and_no_warning(model, share):
    X, _, y = rows(share)
    found = model.estimate_share(X)
    assert found.alpha == approx(share, abs=0.04)
    assert found.interval[0] <= share <= found.interval[1] < found.interval[0] + 0.2
    assert found.probabilities.mean() == approx(found.alpha, abs=1e-4)
    assert np.mean((found.probabilities > 0.5) == y) > 0.94
    assert found.warnings == ()


def test_a_change_of_unit_is_named_also_by_a_saved_model(model, tmp_path):
    X = rows(0.25)[0]
    model.save(tmp_path / "m.pu")
    loaded = puprior.load(tmp_path / "m.pu")
    assert loaded.estimate_share(X).interval == model.estimate_share(X).interval
    for changed in X.seconds / 60, np.nan:
        with pytest.warns(EstimateWarning, match="values of 'seconds' are unlike"):
            loaded.estimate_share(X.assign(seconds=changed))


def test_a_higher_level_is_wider_and_one_row_says_little(model):
    X = rows(0.25)[0]
    widths = [np.ptp(model.estimate_share(X, level=level).interval) for level in (0.5, 0.99)]
    assert widths[1] > 2 * widths[0]
    assert np.ptp(model.estimate_share(X[:1]).interval) > 0.8


def test_a_forest_gives_no_share():
    X, s, _ = rows(0.25, 100)
    with pytest.raises(InputError, match="not calibrated"):
        PUExtraTrees(prior=0.25, n_estimators=2).fit(X, s).estimate_share(X)


def test_a_model_of_format_1_says_what_its_interval_lacks():
    model = puprior.load(ROOT / "tests/release/527cec3/posterior.pu")
    with pytest.warns(EstimateWarning, match="earlier release"):
        found = model.estimate_share(pd.read_csv(ROOT / "examples/new_transactions.csv"))
    assert found.alpha == approx(0.1, abs=0.04)


@pytest.mark.parametrize("n", [500, 450_000])
def test_adjusting_multiplies_all_odds_by_one_factor_and_meets_the_share(n):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n) + 2 * (rng.random(n) < 0.05)
    odds = 0.25 * np.exp(2 * x - 2)
    found = batch_share(odds / (1 + odds), 0.2, None, 0.9)
    moved = odds * 4 * found.alpha / (1 - found.alpha)
    assert found.probabilities.mean() == approx(found.alpha, abs=1e-9)
    np.testing.assert_allclose(found.probabilities, moved / (1 + moved), atol=2e-3)
