"""KM's quadratic program: the distance from a point to the convex hull of the embedded rows.

The target is ``u = stretch * (mean of the unlabeled rows) + (1 - stretch) * (mean of the labeled
rows)``, and the program is to minimise ``(v - u)' K (v - u)`` over weights ``v`` on the simplex.
Since ``v`` may be rescaled afterwards, a penalty on ``(sum(v) - 1)^2`` can replace the equality
without moving the solution. What remains is non-negative least squares, solved here by coordinate
descent on working sets that fit in the cache.
"""

from typing import NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.kernels import kernel

# Set by hand. They affect how fast the solver converges, and not to what.
WORKING_SET = 384
UPDATES_PER_ROW = 20
PENALTY = 0.01
OVERSHOOT = 1.7
"""Over-relaxation: any value between 0 and 2 descends, and long steps suit similar rows."""


class Point(NamedTuple):
    """A point of the hull: the rows' weights, and the kernel matrix times those weights."""

    weights: Floats
    products: Floats


class Hull:
    """The hull of the rows of a float32 kernel matrix.

    Attributes
    ----------
    start
        The mean of the unlabeled rows: the solution for a stretch of 1.
    separation
        Distance between the means of the two samples, which the distance's slope approaches.
    """

    def __init__(self, kernel: Floats, labeled: Mask) -> None:
        self.kernel = kernel
        self.means = np.array([~labeled / (~labeled).sum(), labeled / labeled.sum()])
        rows = np.arange(len(labeled))
        self.products = np.array([_combine_rows(kernel, rows, mean) for mean in self.means])
        self.start = Point(self.means[0], self.products[0])
        self.separation = self.distance(self.start, 2.0)

    def distance(self, point: Point, stretch: float) -> float:
        """Distance from ``point`` to the target: an upper bound on the hull's."""
        target = self._target(stretch)
        square = (point.weights - target.weights) @ (point.products - target.products)
        return float(np.sqrt(np.maximum(square, 0)))

    def approach(self, point: Point, stretch: float, steps: int) -> Point:
        """Move ``point`` towards the target by optimising ``steps`` working sets in turn."""
        target = self._target(stretch)
        offsets = target.products - (target.weights @ target.products + PENALTY) / 2
        offsets = offsets.astype(np.float32)
        weights, products = point.weights.copy(), point.products.copy()
        for _ in range(steps):
            gradient = products - target.products
            gradient -= weights @ gradient
            rows = _working_set(gradient, weights)
            better = _descend(self.kernel, rows, offsets[rows], gradient[rows], weights[rows])
            products += _combine_rows(self.kernel, rows, better - weights[rows])
            weights[rows] = better
            products /= weights.sum()
            weights /= weights.sum()
        return Point(weights, products)

    def _target(self, stretch: float) -> Point:
        mix = np.array([stretch, 1 - stretch])
        return Point(mix @ self.means, mix @ self.products)


def _working_set(gradient: Floats, weights: Floats) -> Ints:
    """The rows whose weights the gradient would raise most, and those it would lower most."""
    if len(weights) <= WORKING_SET:
        return np.arange(len(weights))
    half = WORKING_SET // 2
    harm = np.where(weights > 0, gradient * weights, -np.inf)
    chosen = np.zeros(len(weights), bool)
    chosen[np.argpartition(gradient, half)[:half]] = True
    chosen[np.argpartition(-harm, half)[:half]] = True
    return np.flatnonzero(chosen)


@kernel()
def _combine_rows(kernel: Floats, rows: Ints, factors: Floats) -> Floats:
    """Weighted sum of rows, in double precision."""
    total = np.zeros(len(kernel))
    for k in range(len(rows)):
        factor, row = factors[k], kernel[rows[k]]
        if factor != 0:
            for j in range(len(total)):
                total[j] += factor * row[j]
    return total


@kernel()
def _descend(
    kernel: Floats, rows: Ints, offsets: Floats, gradient: Floats, weights: Floats
) -> Floats:
    """Improve the ``weights`` of ``rows`` in place; ``offsets`` centre the kernel on the target."""
    size = len(rows)
    hessian = np.empty((size, size), np.float32)
    slopes = np.empty(size, np.float32)
    rates = np.empty(size)
    for i in range(size):
        row = kernel[rows[i]]
        for j in range(size):  # An unsigned index skips the test for wrapping round.
            hessian[i, j] = row[np.uint64(rows[j])] - offsets[i] - offsets[j]
        slopes[i] = gradient[i]
        rates[i] = OVERSHOOT / hessian[i, i]

    # Updating a row costs far more than checking it, so rows with little to gain are skipped.
    updates, least_gain = 0, 0.0
    for _ in range(4 * UPDATES_PER_ROW):
        gains = 0.0
        for i in range(size):
            step = max(-slopes[i] * rates[i], -weights[i])
            gain = -step * slopes[i]
            gains += gain
            if gain > least_gain:
                weights[i] += step
                updates += 1
                rounded = np.float32(step)
                for j in range(size):
                    slopes[j] += rounded * hessian[i, j]
        least_gain = gains / (2 * size)
        if updates > UPDATES_PER_ROW * size:
            break
    return weights
