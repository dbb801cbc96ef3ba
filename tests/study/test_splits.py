import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior.study.jobs.splits import Case, draw_split, load_cases, save_cases
from puprior.study.planning.blocks import block_names, block_repeats


def labels(positives, negatives):
    return np.arange(positives + negatives) < positives


@pytest.mark.parametrize(
    ("positives", "negatives", "n_labeled", "n_unlabeled", "alpha"),
    [
        (268, 500, 100, 668, 168 / 668),
        (1000, 1000, 100, 1900, 900 / 1900),
        (1001, 999, 1000, 1000, 0.001),
        (8113, 37617, 1000, 10_000, 0.159),
    ],
)
def test_sizes_follow_the_papers_protocol(positives, negatives, n_labeled, n_unlabeled, alpha):
    split = draw_split(labels(positives, negatives), seed=0)
    assert (split.labeled.sum(), (~split.labeled).sum()) == (n_labeled, n_unlabeled)
    assert split.alpha == pytest.approx(alpha, abs=1e-4)


@given(st.integers(150, 3000), st.integers(50, 3000), st.none() | st.floats(0.01, 0.99))
def test_the_stored_alpha_is_the_true_share(positives, negatives, target):
    y = labels(positives, negatives)
    rows, labeled, alpha = draw_split(y, 0, target, max_unlabeled=1500)
    assert len(set(rows)) == len(rows)
    assert y[rows[labeled]].all()
    assert y[rows[~labeled]].mean() == pytest.approx(alpha)
    assert target is None or abs(alpha - target) <= 0.5001 / (~labeled).sum()


def test_the_order_of_rows_does_not_give_labels_away():
    y = labels(5000, 5000)
    rows, labeled, _ = draw_split(y, 0)
    hidden = y[rows[~labeled]]
    assert abs(np.corrcoef(hidden, np.arange(len(hidden)))[0, 1]) < 0.04


def test_too_few_positives_are_named():
    with pytest.raises(ValueError, match="labeled_if_few"):
        draw_split(labels(100, 500), 0)


def test_cases_come_back_in_order(tmp_path):
    cases = {Case(3, None): {"b": [1, 2], "a": "trees"}, Case(0, 0.25): {"b": [3], "a": 0.5}}
    save_cases(tmp_path / "cases.npz", cases)
    loaded = load_cases(tmp_path / "cases.npz")
    np.testing.assert_equal(loaded, cases)
    assert [(case, list(values)) for case, values in loaded.items()] == [
        (c, ["b", "a"]) for c in cases
    ]


@given(st.integers(1, 80), st.lists(st.integers(1, 10), min_size=1, max_size=4))
def test_blocks_cover_the_repeats_and_never_move(repeats, sizes):
    names = block_names(repeats, sizes)
    covered = [repeat for name in names for repeat in block_repeats(name)]
    assert covered[:repeats] == list(range(repeats))
    assert block_repeats(names[-1])[0] < repeats
    assert block_names(repeats + 7, sizes)[: len(names)] == names
