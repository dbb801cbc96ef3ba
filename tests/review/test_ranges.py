import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import precision_score, roc_auc_score

from puprior import InputError, metrics


@pytest.fixture(scope="module")
def runs(scored):
    return [scored(shift=3, n_labeled=400, n_unlabeled=1500, seed=seed) for seed in range(12)]


def test_expected_finds_are_the_sums_of_the_top_probabilities(scored):
    est, s, _ = scored()
    top = np.sort(est.probabilities[s == 0])[::-1].cumsum()
    finds = est.finds([10, 500, 10**6])
    assert list(finds.index) == [10, 500, 3000]
    assert finds.finds.to_numpy() == approx(top[finds.index - 1])
    assert finds.hit_rate_upper.to_numpy() == approx(finds.upper / finds.index)
    assert ((finds.lower <= finds.finds) & (finds.finds <= finds.upper + 1e-6)).all()


def test_the_ranges_of_finds_cover_and_still_say_something(runs):
    covered, widths = [], []
    for est, _, y in runs:
        found = y[est.ranking().query("not labeled").index].cumsum()
        for top, row in est.finds([100, 300, 600]).iterrows():
            covered.append(row.lower <= found[top - 1] <= row.upper)
            widths.append(row.hit_rate_upper - row.hit_rate_lower)
    assert np.mean(covered) >= 0.85
    assert np.mean(widths) < 0.35


def test_a_short_list_keeps_its_rate_and_finds_most_positives(runs):
    lists = [(est.select(0.2), s, y) for est, s, y in runs]
    assert not any(s[rows].any() for rows, s, _ in lists)
    assert np.mean([(1 - y[rows]).sum() / max(len(rows), 1) for rows, _, y in lists]) <= 0.2
    assert np.mean([y[rows].sum() / 375 for rows, _, y in lists]) > 0.5


def test_a_stricter_list_is_the_top_of_a_looser_one(scored):
    est = scored(shift=4)[0]
    strict, loose = est.select(0.1), est.select(0.3)
    assert 0 < len(strict) < len(loose)
    assert list(strict) == list(loose[: len(strict)])
    with pytest.raises(InputError, match="fdr"):
        est.select(10)


def test_weak_scores_promise_no_list(scored):
    assert len(scored(shift=0.7, n_labeled=60)[0].select(0.1)) == 0


def test_the_ranges_of_metrics_cover(runs):
    covered = []
    for est, s, y in runs:
        ends = metrics.intervals(
            s, est.scores, est.alpha, prior_interval=est.interval, threshold=1.5
        )
        hidden, scores = y[s == 0], est.scores[s == 0]
        truth = {
            "roc_auc": roc_auc_score(hidden, scores),
            "precision": precision_score(hidden, scores >= 1.5),
        }
        covered += [ends[name][0] <= value <= ends[name][1] for name, value in truth.items()]
    assert np.mean(covered) >= 0.85


def test_both_the_prior_and_sampling_widen_a_metrics_range(scored):
    def width(n_labeled, interval):
        est, s, _ = scored(shift=1.5, n_labeled=n_labeled, n_unlabeled=10 * n_labeled)
        ends = metrics.intervals(s, est.scores, 0.25, prior_interval=interval, random_labels=True)
        return np.ptp(ends["roc_auc"])

    exact = width(1600, None)
    assert width(100, None) == approx(4 * exact, rel=0.35)
    assert width(1600, (0.15, 0.35)) > 2 * exact
    with pytest.raises(InputError, match="around the prior"):
        width(100, (0.3, 0.4))
