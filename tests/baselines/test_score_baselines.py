"""AlphaMax, BBE and DEDPUL."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import rankdata

from puprior.base.errors import NotApplicable
from puprior.baselines import alphamax, bbe, dedpul
from puprior.prior.registry import REGISTRY
from puprior.prior.sample import Sample
from tests.samples import gaussians

METHODS = ("alphamax", "bbe", "dedpul")
FORMS = {
    "balanced probabilities": lambda x: expit(x - 3),
    "unbalanced probabilities": lambda x: 0.01 * expit(x - 3),
    "logits": lambda x: 6 * (x - 3),
    "ranks": rankdata,
    "ties": np.round,
    "zeros and ones": lambda x: (x > 3).astype(float),
    "saturated": lambda x: np.clip(x / 4 - 0.25, 0, 1),
    "huge": lambda x: 1e300 * x,
    "tiny": lambda x: 1e-300 * expit(x - 3),
}
tied_scores = st.lists(st.integers(0, 6).map(float), min_size=1, max_size=40).map(np.array)


def separated(alpha, form="balanced probabilities", n_labeled=1000, n_unlabeled=3000):
    X, s, _ = gaussians(alpha, n_labeled, n_unlabeled, d=1, shift=6)
    return Sample(FORMS[form](X[:, 0]), s == 1)


def stacked(positives, unlabeled, **settings):
    scores = np.concatenate([positives, unlabeled])
    return Sample(scores, np.arange(len(scores)) < len(positives), **settings)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("alpha", [0.2, 0.45, 0.7])
def test_recovers_the_prior(method, alpha):
    finding = REGISTRY[method].load()(separated(alpha))
    assert finding.alpha == pytest.approx(alpha, abs=0.06)
    assert not finding.warnings


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("form", FORMS)
def test_takes_any_kind_of_score(method, form):
    assert REGISTRY[method].load()(separated(0.3, form)).alpha == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(
    scores=st.lists(st.floats(0, 1) | st.floats(-1e300, 1e300), min_size=2, max_size=12),
    repeats=st.sampled_from([1, 15]),
    data=st.data(),
)
def test_odd_scores_give_a_share_or_name_another_method(method, scores, repeats, data):
    cut = data.draw(st.integers(1, len(scores) - 1))
    sample = stacked(scores[:cut], scores[cut:] * repeats)
    try:
        assert 0 <= REGISTRY[method].load()(sample).alpha <= 1
    except NotApplicable as error:
        assert "method='bbe'" in str(error)


@given(tied_scores, tied_scores)
def test_bbe_matches_a_search_over_every_threshold(positives, unlabeled):
    margin = sum(np.sqrt(np.log(40) / (2 * len(part))) for part in (positives, unlabeled))
    shares = [((unlabeled >= t).mean(), (positives >= t).mean()) for t in np.arange(6, -1, -0.5)]
    q_u, q_p = min((q for q in shares if q[1]), key=lambda q: (q[0] + 1.01 * margin) / q[1])
    finding = bbe.estimate(stacked(positives, unlabeled))
    assert finding.alpha == pytest.approx(q_u / q_p)
    assert finding.alpha <= finding.upper_bound <= 1


def test_bbe_bound_covers_and_tightens_with_the_level():
    rng, bounds = np.random.default_rng(0), []
    for _ in range(200):
        scores = rng.normal(6, 1, 500), rng.normal(6 * (rng.random(1000) < 0.4))
        bounds.append([bbe.estimate(stacked(*scores, level=c)).upper_bound for c in (0.5, 0.9)])
    loose, sure = np.transpose(bounds)
    assert (sure >= 0.4).mean() >= 0.9
    assert (loose < sure).all()
    assert sure.mean() < 0.5


@given(tied_scores, st.integers(0, 19))
def test_running_median_matches_a_loop(values, reach):
    reach = min(reach, (len(values) - 1) // 2)
    reaches = [min(reach, i, len(values) - 1 - i) for i in range(len(values))]
    expected = [np.median(values[i - r : i + r + 1]) for i, r in enumerate(reaches)]
    np.testing.assert_array_equal(dedpul.running_median(values, reach), expected)


def test_dedpul_thinning_barely_moves_the_answer(monkeypatch):
    X, s, _ = gaussians(0.3, 2000, 60_000, d=1, shift=2)
    sample = Sample(expit(X[:, 0] - 1), s == 1)
    thinned = dedpul.estimate(sample).alpha
    monkeypatch.setattr(dedpul, "MAX_POINTS", 60_000)
    assert thinned == pytest.approx(dedpul.estimate(sample).alpha, abs=0.001)


def test_no_unlabeled_row_near_a_positive():
    sample = stacked(np.linspace(0.8, 0.9, 100), np.linspace(0.1, 0.2, 300))
    assert bbe.estimate(sample).alpha == 0
    assert dedpul.estimate(sample).alpha < 1e-6
    with pytest.raises(NotApplicable, match="probably near 0"):
        alphamax.estimate(sample)


def test_dedpul_refuses_too_few_rows():
    with pytest.raises(NotApplicable, match=r"20 unlabeled rows .* not 5 and 19"):
        dedpul.estimate(separated(0.3, n_labeled=5, n_unlabeled=19))


@pytest.mark.parametrize("index", [4, 29, 44, 69, 94])
def test_alphamax_curve_matches_a_general_solver(index):
    X, s, _ = gaussians(0.4, 150, 400, d=1, shift=2)
    w, p = alphamax.histograms(X[:, 0], s == 1)
    alpha = alphamax.PRIORS[index]
    solved = minimize(
        lambda share: -w @ np.log(w - share * w + alpha * p) - p @ np.log(share * w / alpha),
        np.full(len(w), alpha),
        method="SLSQP",
        bounds=[(1e-9, 1 - 1e-9)] * len(w),
        constraints={"type": "eq", "fun": lambda share: share @ w - alpha},
        tol=1e-13,
        options={"maxiter": 1000},
    )
    assert alphamax.log_likelihoods(w, p)[index] == pytest.approx(-solved.fun, abs=1e-6)


@pytest.mark.parametrize("start", [0, 25, 33, 60, 89])
def test_alphamax_lines_match_a_general_solver(start):
    x = np.arange(99) / 98
    y = np.maximum(x - 0.3, 0) ** 1.5 + np.random.default_rng(0).uniform(0, 0.002, 99).cumsum()
    window = slice(start, start + 10)
    solved = minimize(
        lambda line: np.sum((y - np.polyval(line, x))[window] ** 2),
        [1, -1],
        method="SLSQP",
        bounds=[((y[-1] - y[0]) / 100, None), (None, None)],
        constraints={"type": "ineq", "fun": lambda line: y - np.polyval(line, x)},
        tol=1e-15,
    )
    assert 98 * alphamax.supporting_slopes(y)[start] == pytest.approx(solved.x[0], abs=1e-4)


@pytest.mark.parametrize("corner", [15, 50, 80])
def test_alphamax_finds_a_sharp_corner(corner):
    assert abs(alphamax.elbow(-np.maximum(np.arange(99.0) - corner, 0)) - corner) <= 3


@pytest.mark.parametrize("alpha", [0.01, 0.05])
def test_alphamax_warns_when_the_prior_is_below_its_range(alpha):
    (warning,) = alphamax.estimate(separated(alpha)).warnings
    assert "between 0.10 and 0.89" in warning


def test_alphamax_answers_one_for_equal_samples():
    scores = np.linspace(0, 1, 200)
    assert alphamax.estimate(stacked(scores, scores)).alpha == 1
