"""KM1 and KM2 (Ramaswamy, Scott and Tewari, ICML 2016).

Extend the line from the positives' kernel mean through the unlabeled rows' by a factor, the
stretch. It stays among the means of distributions until the stretch is 1 / (1 - alpha), and then
moves away from them. Both methods bisect for the stretch at which that distance turns steep; they
differ in the slope that counts as steep.

KM1's threshold lies between the first and last slopes. KM2's is one over the root of the smaller
sample's size, or KM1's if that is too steep to be reached. The Gaussian kernel is the one of five
widths that puts the two means furthest apart. It takes 4 bytes for each pair of rows.

Departures from the authors' program:

- The kernel matrix is in single precision.
- The quadratic programs are solved by warm-started coordinate descent. It stops when more work is
  unlikely to change the bisection's next move, or after a fixed effort.
"""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Mask
from puprior.base.parallel import progress, thread_map
from puprior.baselines.support.gaussian import Distances, gaussian
from puprior.baselines.support.hull import Hull, Point
from puprior.baselines.support.reduction import Standardize, reduce_features
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 12_000
TILE = 256
ROUNDS, CHORD = 8, 0.02  # the authors' bisection; TILE and EFFORT were set by hand
EFFORT = (2, 2, 4, 8, 16)
"""Working sets to optimise before each check of a slope, so that the total work doubles."""


def estimate_km1(sample: Sample, *, standardize: Standardize = "auto") -> Share:
    """KM with a threshold between the first and last slopes; ``standardize`` z-scores columns."""
    return _estimate(sample, standardize, km1_threshold)


def estimate_km2(sample: Sample, *, standardize: Standardize = "auto") -> Share:
    """KM with a threshold set by the sample sizes; ``standardize`` z-scores the columns."""
    return _estimate(sample, standardize, km2_threshold)


def _estimate(
    sample: Sample, standardize: Standardize, threshold: Callable[[Hull], float]
) -> Share:
    def embed() -> Hull:
        X, labeled = reduce_features(sample, MAX_ROWS, standardize)
        return Hull(kernel_matrix(X, labeled, sample.n_jobs)[0], labeled)

    with threadpool_limits(1):
        hull = sample.once(("hull", standardize), embed)
        return Share(bisect(hull, threshold(hull)))


def kernel_matrix(X: Floats, labeled: Mask, n_jobs: int = 1) -> tuple[Floats, float]:
    """The float32 Gaussian kernel that best separates the two samples' means, and its width."""
    distances = Distances(X)
    median = distances.median()
    widths = np.logspace(1, -1, 5)
    signs = np.where(labeled, -1 / labeled.sum(), 1 / (~labeled).sum()).astype(np.float32)
    kernel = np.empty((len(X), len(X)), np.float32)
    bands = [slice(start, start + TILE) for start in range(0, len(X), TILE)]

    def measure(rows: slice) -> Floats:
        separations = np.zeros(len(widths))
        for columns in bands[bands.index(rows) :]:
            squares = distances.squared(rows, columns) / median**2
            kernel[rows, columns] = np.minimum(squares, 1e6, out=squares)
            values = gaussian(kernel[rows, columns], widths[0])
            for k in range(len(widths)):
                separations[k] += (
                    (1 if rows == columns else 2) * signs[rows] @ values @ signs[columns]
                )
                values = _tenth_power(values)
        return separations

    width = widths[np.argmax(sum(thread_map(measure, bands, n_jobs, "Choosing KM's kernel")))]

    def fill(rows: slice) -> None:
        for columns in bands[bands.index(rows) :]:
            kernel[rows, columns] = values = gaussian(kernel[rows, columns], width)
            kernel[columns, rows] = values.T

    thread_map(fill, bands, n_jobs)
    return kernel, float(width * median)


def _tenth_power(values: Floats) -> Floats:
    """The kernel at the next width, for a third of the cost of an exponential."""
    square = np.square(values.clip(1e-3, 1))
    return np.square(np.square(square)) * square


def km1_threshold(hull: Hull) -> float:
    """The constants of both thresholds are the authors'."""
    first_slope = hull.distance(hull.approach(hull.start, 1.05, sum(EFFORT)), 1.05) / 0.05
    return 0.8 * first_slope + 0.2 * hull.separation


def km2_threshold(hull: Hull) -> float:
    threshold = float(np.count_nonzero(hull.means, axis=1).min() ** -0.5)
    return threshold if threshold <= 0.9 * hull.separation else km1_threshold(hull)


def bisect(hull: Hull, threshold: float, effort: tuple[int, ...] = EFFORT) -> float:
    """The prior at which the slope of the distance passes ``threshold``."""
    low, high, point = 1.0, 8.0, hull.start
    for _ in progress(range(ROUNDS), "KM"):
        middle = (low + high) / 2
        steep, point = _is_steep(hull, point, middle, threshold, effort)
        low, high = (low, middle) if steep else (middle, high)
    return 1 - 2 / (low + high)


def _is_steep(
    hull: Hull, start: Point, stretch: float, threshold: float, effort: tuple[int, ...]
) -> tuple[bool, Point]:
    """Solve both ends of a chord in step, until more work is unlikely to change the answer."""
    ends, points, before = (stretch, stretch + CHORD), [start, start], np.full(2, np.inf)
    for steps in effort:
        points = [hull.approach(p, end, steps) for p, end in zip(points, ends, strict=True)]
        near, far = now = np.array(list(map(hull.distance, points, ends)))
        error, before = 2 * (before - now).max(), now
        # The distance is convex and 0 at 1, so its slope here is at least its mean slope so far.
        if near - error > threshold * (stretch - 1):
            return True, start
        if far < threshold * CHORD or abs(far - near - threshold * CHORD) > error:
            break
    return bool(far - near > threshold * CHORD), points[0]
