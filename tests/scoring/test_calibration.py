import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from puprior.scoring.calibration import calibrate
from tests.samples import gaussians

some_scores = st.lists(st.integers(-3, 3) | st.floats(-1e6, 1e6), min_size=1, max_size=20)


def posterior_from_scores(scores, *arguments, **settings):
    return calibrate(scores, *arguments, **settings)(scores)


def bayes(x, alpha, shift):
    return expit(logit(alpha) + shift * x - shift**2 / 2)


@pytest.mark.parametrize("alpha", [0.02, 0.3, 0.8])
def test_the_posterior_of_two_gaussians_is_bayes_rule(alpha):
    X, s, _ = gaussians(alpha, 4000, 20000, d=1, shift=2.0)
    found = posterior_from_scores(X[:, 0], s == 1, alpha)
    assert np.abs(found - bayes(X[:, 0], alpha, 2.0))[s == 0].mean() < 0.05 * np.sqrt(alpha)


def test_negatives_among_the_labeled_rows_are_allowed_for():
    X, s, _ = gaussians(0.3, 6000, 20000, d=1, shift=2.0)
    x, labeled = X[:, 0], s == 1
    x[np.flatnonzero(labeled)[:2400]] -= 2.0
    errors = [
        np.abs(posterior_from_scores(x, labeled, 0.3, purity) - bayes(x, 0.3, 2.0)).mean()
        for purity in (0.6, 1.0)
    ]
    assert errors[0] < 0.03 < 0.1 < errors[1]


@pytest.mark.filterwarnings("error")
@given(some_scores, some_scores, st.floats(0, 1), st.sampled_from([1.0, 0.7]))
def test_probabilities_rise_within_range_and_average_to_the_prior(known, others, alpha, purity):
    scores = np.array(known + others, dtype=float)
    labeled = np.arange(len(scores)) < len(known)
    found = posterior_from_scores(scores, labeled, alpha, purity)
    assert ((found >= 0) & (found <= 1)).all()
    assert (np.diff(found[np.argsort(scores)]) >= -1e-12).all()
    assert found[~labeled].mean() == pytest.approx(alpha, abs=1e-9)


def test_only_the_order_of_the_scores_matters_and_it_is_kept():
    X, s, _ = gaussians(d=1, shift=3.0)
    x = X[:, 0]
    found = posterior_from_scores(x, s == 1, 0.3)
    np.testing.assert_allclose(posterior_from_scores(np.exp(2 * x), s == 1, 0.3), found, atol=0.03)
    assert (np.diff(found[np.argsort(x)]) > 0).all()


def test_a_score_that_knows_nothing_gives_about_the_prior():
    X, s, _ = gaussians(0.2, 1000, 4000, d=1, shift=0.0)
    assert np.abs(posterior_from_scores(X[:, 0], s == 1, 0.2) - 0.2).mean() < 0.02
