import warnings

import pytest

from puprior import estimate_prior_from_scores
from tests.samples import gaussians


@pytest.fixture(scope="session")
def scored():
    """An estimate from ideal scores, with ``s`` and ``y``; 3,000 unlabeled rows by default."""

    def scored(shift=3.0, alpha=0.25, n_labeled=500, n_unlabeled=3000, seed=0, **arguments):
        X, s, y = gaussians(alpha, n_labeled, n_unlabeled, 1, shift, seed)
        with warnings.catch_warnings(action="ignore"):
            return estimate_prior_from_scores(X[:, 0], s, **arguments), s, y

    return scored
