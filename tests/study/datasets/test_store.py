import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from puprior.study.datasets import Unavailable
from puprior.study.datasets.availability import attempt
from puprior.study.datasets.store import (
    Dataset,
    load_dataset,
    load_record,
    save_dataset,
)

VALUES = [st.integers(0, 256), st.integers(-40000, 9), st.floats(-1e300, 1e300)]
Y = np.array([True, False, False])


@given(X=st.one_of([arrays(float, (3, 2), elements=values) for values in VALUES]))
def test_dense_values_come_back_exactly(tmp_path_factory, X):
    path = tmp_path_factory.mktemp("store") / "a.npz"
    save_dataset(path, Dataset(X, Y, ("a", "é"), ~Y), {"source": "mirror"})
    stored = load_dataset(path)
    assert stored.X.dtype in (np.float32, np.float64)
    assert stored.X.tolist() == X.tolist()
    assert (stored.y.tolist(), stored.test.tolist()) == (Y.tolist(), (~Y).tolist())
    assert stored.names == ("a", "é")
    assert load_record(path) == {"source": "mirror"}


def test_a_sparse_matrix_stays_sparse(tmp_path):
    X = sparse.csr_matrix(([0.1], ([1], [5])), shape=(3, 10**9))
    save_dataset(tmp_path / "a.npz", Dataset(X, Y))
    stored = load_dataset(tmp_path / "a.npz")
    assert (stored.X.format, stored.X.shape, stored.X.nnz, stored.X[1, 5]) == (
        "csr",
        X.shape,
        1,
        0.1,
    )
    assert stored.names is stored.test is None


def test_the_reason_stands_in_for_a_set_that_could_not_be_had(tmp_path):
    with attempt("a", tmp_path / "a.npz", strict=False):
        raise Unavailable("It answered 404.")
    with pytest.raises(Unavailable, match="It answered 404"):
        load_dataset(tmp_path / "a.npz")
