import io
import sys
import time
from contextvars import copy_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from puprior.base import priors
from puprior.base.arrays import fill_missing, zscore
from puprior.base.errors import IN_COMMAND, advice
from puprior.base.files import atomic
from puprior.base.parallel import thread_map


@given(st.integers(1, 500), st.integers(0, 500), st.integers(1, 500))
def test_conversions_agree_with_counting(n_labeled, hidden, negatives):
    sizes = n_labeled, hidden + negatives
    alpha, pooled = hidden / sizes[1], (n_labeled + hidden) / sum(sizes)
    frequency = n_labeled / (n_labeled + hidden)
    assert priors.pooled_prior(alpha, *sizes) == pytest.approx(pooled)
    assert priors.label_frequency(alpha, *sizes) == pytest.approx(frequency)
    assert priors.alpha_from_pooled_prior(pooled, *sizes) == pytest.approx(alpha)
    assert priors.alpha_from_label_frequency(frequency, *sizes) == pytest.approx(alpha)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_gaps_are_filled_in_a_copy():
    X = np.array([[1, np.nan], [np.nan, np.nan], [3, np.nan], [10, np.nan]])
    np.testing.assert_array_equal(fill_missing(X), [[1, 0], [3, 0], [3, 0], [10, 0]])
    assert fill_missing(sparse.csr_matrix(X)).sum() == 14
    assert np.isnan(X).sum() == 5


def test_a_constant_column_scores_zero_despite_rounding():
    np.testing.assert_array_equal(zscore(np.full((7, 1), 0.1)), 0)


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_a_bar_only_on_a_terminal(terminal, monkeypatch):
    stream = type("Stream", (io.StringIO,), {"isatty": lambda self: terminal})()
    monkeypatch.setattr(sys, "stderr", stream)
    thread_map(time.sleep, [1.1, 0.1], n_jobs=1, label="Working")
    assert ("Working" in stream.getvalue()) == terminal


def test_advice_from_a_thread_fits_the_caller():
    def in_the_command():
        IN_COMMAND.set(True)
        return thread_map(lambda _: advice("argument", "flag"), range(3), 2)

    assert copy_context().run(in_the_command) == ["flag"] * 3
