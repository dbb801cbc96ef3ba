"""The forms in which Python callers pass their rows."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

import puprior
from puprior import EstimateWarning, InputError
from puprior.inputs import read_data
from tests.samples import gaussians

X, S, Y = gaussians(0.3, 100, 300)
GENES = pd.Index([f"g{at}" for at in range(400)])
ORDER = np.random.default_rng(0).permutation(400)


def labels(index, own, order=slice(None)):
    return read_data(pd.DataFrame(X, index), pd.Series(S, own).iloc[order]).labeled


@pytest.mark.parametrize(
    "index", [GENES, pd.Index(ORDER * 7), pd.MultiIndex.from_arrays([ORDER % 2, ORDER // 2])]
)
def test_labels_in_another_order_are_aligned(index):
    np.testing.assert_array_equal(labels(index, index, ORDER), S)


@pytest.mark.parametrize(
    ("index", "own"), [(GENES, None), (None, GENES), (ORDER * 3, None), (ORDER // 2, ORDER // 2)]
)
def test_an_index_that_says_nothing_of_the_order_leaves_it(index, own):
    np.testing.assert_array_equal(labels(index, own), S)


@pytest.mark.parametrize(
    ("index", "own"),
    [(None, None), (ORDER // 2, ORDER // 2), (GENES, ["other", *GENES[1:]])],
    ids=["perhaps reset", "repeated", "one row differs"],
)
def test_an_order_that_cannot_be_settled_is_refused(index, own):
    with pytest.raises(InputError, match=r"another order.*s\.to_numpy\(\)"):
        labels(index, own, ORDER)


def test_every_entry_point_aligns():
    frame, s, y = pd.DataFrame(X, GENES), pd.Series(S, GENES), pd.Series(Y, GENES)
    forest, own = puprior.PUExtraTrees(0.3, n_estimators=5), LogisticRegression()
    for answer in (
        lambda s: puprior.estimate_prior(frame, s).alpha,
        lambda s: puprior.estimate_prior(frame, s, scorer=own).alpha,
        lambda s: puprior.estimate_prior_from_scores(frame[0], s).alpha,
        lambda s: puprior.distance_curve(frame, s).sum(),
        lambda s: puprior.metrics.roc_auc(s, frame[0], 0.2),
        lambda s: forest.fit(frame, s).score(frame, y[s.index]),
        lambda s: puprior.PosteriorClassifier(own, 0.3).fit(frame, s).posterior_[0],
    ):
        assert answer(s.iloc[ORDER]) == answer(s)


def test_metrics_warn_where_they_keep_a_doubtful_order():
    with pytest.warns(EstimateWarning, match="matched by position"):
        puprior.metrics.roc_auc(pd.Series(S, ORDER), pd.Series(X[:, 0]), 0.3)


@pytest.mark.parametrize("column", [pd.Series, pl.Series, list, np.array])
def test_a_column_of_texts_is_read_as_words(column):
    rng = np.random.default_rng(0)
    words = np.array([["thanks", "hello", "meeting"], ["urgent", "refund", "prize"]])
    texts = [f"{rng.choice(words[y])} re{rng.integers(200)}" for y in Y]
    assert puprior.estimate_prior(column(texts), S).alpha == pytest.approx(0.3, abs=0.05)
    model = puprior.PosteriorClassifier(prior=0.3).fit(column(texts), S)
    assert model.predict(pd.Series(["a prize", "hello all"], name="later")).tolist() == [1, 0]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"rank": X[:, 0].argsort().argsort()}),
        pd.DataFrame(X, columns=["a", "a"]),
        pd.DataFrame(X.clip(0)).astype(pd.SparseDtype(float, 0)),
    ],
    ids=["only an ID", "one name twice", "sparse"],
)
def test_odd_frames_of_numbers_are_read_as_their_arrays(frame):
    np.testing.assert_array_equal(read_data(frame, S).X, frame.to_numpy())


def test_a_lazy_frame_is_refused_with_the_way_out():
    frame = pl.DataFrame({"x": X[:, 0], "s": S})
    lazy, model = frame.lazy(), puprior.PUExtraTrees(0.3, n_estimators=2).fit(frame[["x"]], S)
    for call in (
        lambda: puprior.estimate_prior(lazy, S),
        lambda: puprior.estimate_prior(lazy, S, groups="x"),
        lambda: puprior.estimate_prior(lazy, S, scorer=LogisticRegression()),
        lambda: puprior.estimate_prior(frame, lazy.select("s")),
        lambda: puprior.estimate_prior_from_scores(lazy.select("x"), S),
        lambda: model.predict(lazy),
        lambda: model.fit(lazy, S),
    ):
        with pytest.raises(InputError, match=r"LazyFrame.*collect\(\)"):
            call()


def test_a_column_left_out_as_an_id_is_logged(caplog):
    assert read_data(pd.DataFrame({"id": ORDER, "x": X[:, 0]}), S).names == ("x",)
    assert caplog.messages == ["Left out 'id': looks like an ID."]


def test_take_keeps_every_part_in_step():
    some = read_data(pd.DataFrame(X, GENES), S).take(ORDER[:9])
    assert (some.X.tolist(), some.labeled.tolist()) == (X[ORDER[:9]].tolist(), [*S[ORDER[:9]]])
    assert some.index.equals(GENES[ORDER[:9]])
