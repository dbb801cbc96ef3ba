import numpy as np
import pytest

from puprior.base.errors import NotApplicable
from puprior.study.bias.labelings import BIASES, hide_labels
from puprior.study.bias.synthetic import subtype_mixture


def table(n=8000):
    rng = np.random.default_rng(0)
    y = rng.random(n) < 0.4
    return rng.normal(size=(n, 3)) + y[:, None], y


def hidden(kind, **settings):
    return hide_labels(*table(), kind, np.random.default_rng(1), **settings)


@pytest.mark.parametrize("kind", BIASES)
def test_every_kind_labels_only_positives_among_the_same_rows(kind):
    problem, plain = hidden(kind), hidden("random")
    assert np.array_equal(problem.X, plain.X)
    assert problem.y.mean() == 0.3
    assert problem.y[problem.labeled].all()
    assert problem.labeled[problem.y].mean() == pytest.approx(0.28, abs=0.07)


@pytest.mark.parametrize(("kind", "strength"), [("random", 12), ("column", 12), ("column", 3)])
def test_the_strength_is_the_ratio_of_the_rates_at_the_columns_ends(kind, strength):
    X, labeled, y, column = hidden(kind, strength=strength)
    lower, upper = np.array_split(labeled[y][np.argsort(X[y, column])], 2)
    # The rate is exponential in the rank, so the halves differ by the root of the strength.
    expected = 1 if kind == "random" else np.sqrt(strength)
    assert upper.mean() / lower.mean() == pytest.approx(expected, rel=0.2)


def test_the_obvious_positives_are_those_far_from_the_negatives():
    X, labeled, y, _ = hidden("obvious")
    assert X[labeled].sum(axis=1).mean() > X[y & ~labeled].sum(axis=1).mean() + 1


def test_a_table_of_categories_has_no_column_to_follow():
    X, y = table()
    with pytest.raises(NotApplicable, match="no continuous column"):
        hide_labels(X > 0, y, "column", np.random.default_rng(0))


def test_the_synthetic_test_has_its_published_sizes():
    problem = subtype_mixture(0.2, np.random.default_rng(0))
    assert problem.X.shape == (8000, 50)
    assert problem.labeled.sum() == problem.y[problem.labeled].sum() == 2000
    assert problem.alpha == pytest.approx(0.2, abs=0.001)
