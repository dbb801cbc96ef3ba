"""Synthetic PU data with a known answer."""

import numpy as np


def gaussians(alpha=0.3, n_labeled=300, n_unlabeled=1000, d=2, shift=4.0, seed=0):
    """Return X, s, y: negatives N(0, I), positives N(shift, I), exactly ``alpha`` of U positive."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(n_labeled + n_unlabeled)
    s = (rows < n_labeled).astype(int)
    y = (rows < n_labeled + round(alpha * n_unlabeled)).astype(int)
    return rng.normal(size=(len(s), d)) + shift * y[:, None], s, y
