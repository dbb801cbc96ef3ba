import numpy as np
import pytest

from puprior import estimate_prior_from_scores
from puprior.base.errors import EstimateWarning


def alpha(scores, s, **options):
    return estimate_prior_from_scores(scores, s, "elkan_noto", options=options).alpha


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("variant", ["e1", "e2", "e3"])
@pytest.mark.parametrize("hidden", [50, 400, 900])
def test_all_six_are_exact_on_the_true_probabilities_of_disjoint_classes(hidden, variant, weighted):
    rows = np.arange(1200)
    scores = np.where(rows < 200 + hidden, 200 / (200 + hidden), 0)
    assert alpha(scores, rows < 200, variant=variant, weighted=weighted) == pytest.approx(
        hidden / 1000
    )


def test_variants_on_a_worked_example():
    scores, s = [0.8, 0.4, 0.6, 0.2, 0.1, 0.1], [1, 1, 0, 0, 0, 0]
    assert alpha(scores, s) == pytest.approx(1 / 3)
    assert alpha(scores, s, variant="e2") == pytest.approx(5 / 12)
    assert alpha(scores, s, variant="e3") == pytest.approx(1 / 8)
    assert alpha(scores, s, weighted=True) == pytest.approx((1 + 1 / 6 + 4 / 27) / 4)


def test_scores_that_are_no_probabilities_are_refused_or_doubted():
    s = np.arange(100) < 10
    with pytest.raises(ValueError, match="method='auto'"):
        alpha(np.linspace(3, -3, 100), s)
    with pytest.warns(EstimateWarning, match="class weights"):
        alpha(np.linspace(1, 0, 100), s)
