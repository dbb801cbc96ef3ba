"""Distances and Gaussian kernels, for KM, PE-DR and penalised L1."""

import numpy as np
from scipy.spatial.distance import cdist

from puprior.base.arrays import Floats, Ints

MEDIAN_PAIRS = 2000**2  # set by hand, to bound the memory


class Distances:
    """Squared Euclidean distances between chosen rows of a dense matrix."""

    def __init__(self, X: Floats) -> None:
        self.X = X - np.median(X, axis=0)
        self.norms = np.einsum("ij,ij->i", self.X, self.X)
        self.far = self.norms > 1e6 * np.median(self.norms)

    def squared(self, rows: slice | Ints, columns: slice | Ints) -> Floats:
        """The block for two slices or index arrays."""
        A, B = self.X[rows], self.X[columns]
        squares = A @ (-2 * B).T
        squares += self.norms[rows, None]
        squares += self.norms[columns]
        # Between two outliers, such as codes for a missing value, the products cancel to noise.
        far_a, far_b = self.far[rows], self.far[columns]
        if far_a.any() and far_b.any():
            squares[np.ix_(far_a, far_b)] = cdist(A[far_a], B[far_b], "sqeuclidean")
        return np.maximum(squares, 0, out=squares)

    def median(self) -> float:
        """Median distance over all pairs or, past 2,000 rows, over pairs that use every row."""
        n = len(self.X)
        order = np.random.default_rng(0).permutation(n)
        groups = np.array_split(order, min(n, -(-(n**2) // MEDIAN_PAIRS)))
        blocks = [self.squared(group, groups[i - 1]).ravel() for i, group in enumerate(groups)]
        return median_distance(np.concatenate(blocks))


def median_distance(squares: Floats) -> float:
    """Root of the median; if most pairs coincide, of the median over those that do not."""
    half = squares.size // 2
    # np.median selects several ranks at once, which is much slower.
    ordered = np.partition(squares, half, axis=None)
    median = (ordered[half] + ordered[: (squares.size + 1) // 2].max()) / 2
    if median > 0:
        return float(np.sqrt(median))
    return median_distance(squares[squares > 0]) if squares.any() else 1.0


def gaussian(squares: Floats, width: float) -> Floats:
    """The kernel's values. They stop at e^-40, because subnormal numbers are slow."""
    exponent = squares * (-0.5 / float(width) ** 2)
    return np.exp(np.maximum(exponent, -40, out=exponent), out=exponent)
