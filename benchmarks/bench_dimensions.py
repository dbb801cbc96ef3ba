"""DistCurve on the raw features of two separate Gaussian classes, in 2 to 50 dimensions."""

import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.harness import Row
from puprior import estimate_prior
from puprior.base.errors import EstimateWarning
from puprior.base.network import SHIPPED

ALPHAS, SIZES = (0.1, 0.25, 0.5, 0.75), ((100, 1000), (500, 2000), (1000, 10_000))
DISTANCES = 6, 20
"""Between the classes' centres, in standard deviations."""


def run() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for d in 2, 5, 20, 50:
        errors = []
        for alpha, (n_p, n_u), distance in product(ALPHAS, SIZES, DISTANCES):
            rows = np.arange(n_p + n_u)
            X = rng.normal(size=(len(rows), d))
            X[: n_p + round(alpha * n_u)] += distance / np.sqrt(d)
            with warnings.catch_warnings(action="ignore", category=EstimateWarning):
                found = [
                    estimate_prior(X, rows < n_p, "distcurve_raw", options={"weights": weights})
                    for weights in (None, SHIPPED / "distcurve.npz")
                ]
            errors.append([abs(each.alpha - alpha) for each in found])
        (ours, papers), means = np.max(errors, axis=0), np.mean(errors, axis=0)
        detail = f"mean {means[0]:.3f}; the paper's network {papers:.3f}, mean {means[1]:.3f}"
        yield Row(f"Largest error in {d} dimensions", ours, "<=", 0.15, "", detail)
