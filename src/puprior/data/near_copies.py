"""Finding rows that belong together although nobody said so.

If rows are labeled one by one, a labeled row's closest neighbour is labeled about as often as its
other neighbours are. If whole groups of near-copies are labeled, it is labeled far more often.
A sample of the rows is tested for that, and most data go no further.

Otherwise the rows are merged, closest first, by Ward's criterion. It makes large sets reluctant to
merge, so they do not chain. Labeled and unlabeled rows merge alike, and the labels say when to
stop: merges within a group join labeled rows to labeled ones, and merges between groups often do
not.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import (
    MAX_DENSE_COLUMNS,
    Floats,
    Ints,
    Mask,
    Matrix,
    by_columns,
    dense,
    fill_missing,
)
from puprior.base.association import LARGEST
from puprior.base.sampling import capped_rows, effective_size, numbered, subsample
from puprior.base.stored import row_slices
from puprior.data.object import Data

# Chosen on seed 0 of the benchmark `groups`.
QUERIES = 300
"""How many labeled rows have their neighbours looked up."""
NEARBY = slice(5, 20)
"""The neighbours, counted from the closest, that lie just outside a small group."""
MAX_TIGHTNESS = 0.8
"""A near-copy is at most this share of the way to the last of those."""
MIN_EXCESS = 0.15
"""How much more often than the others the closest neighbour must be labeled, beyond noise."""
NEARLY_ALWAYS = 0.9

# Chosen on the same runs, and on the development list and the everyday tables without copies.
# See `Merges.agreement`.
MAX_AGREEMENT_BETWEEN = 0.75
"""Above this, the next group is labeled too: nearly all positives are known, groups or not."""
MIN_FALL, MIN_MERGED = 1 / 3, 0.7
"""Agreement must fall by this much; or, if groups overlap, only after this share of the merges."""
# Set by hand: what a few merges of labeled rows add or take away by chance.
SLACK = 1.5

# The passes were chosen on the same runs, and on simulated groups with one to three columns
# of pure noise. The others were set by hand.
WEIGHING_PASSES, COLUMN_PARTS, LEAST_WEIGHT = 2, 12, 0.01

# Set by hand, to bound time and memory. The development sets take about 70 rounds at most.
LEAF_SIZE, MAX_ROUNDS = 512, 200
DIMENSIONS, MAX_VALUES = (64, 256), 2**24
"""Wide rows are projected to as many dimensions in this range as give that many values."""
_VALUES_AT_ONCE, _FARTHEST = 2**18, np.finfo(np.float32).max
# Set by hand: well above the rounding of single precision, and well below the data's spread.
JITTER = 0.003
# Set by hand. No group may outgrow the largest labeled one by this factor, or this share of rows.
MAX_GROWTH, MAX_SHARE = 4, 0.1
# Set by hand, on simulated clusters of which 97 to 100 % of the positive rows are known.
MIN_LARGE_GROUPS, MIN_PURITY = 30, 0.99
"""Large groups differ from subtypes only by being this many, and labeled this completely."""


class Merges(NamedTuple):
    """Pairs of sets, cheapest first: a member of each set, and the labeled share of its rows."""

    cost: Floats
    first: Ints
    second: Ints
    first_known: Floats
    second_known: Floats

    @property
    def known(self) -> Floats:
        return (self.first_known + self.second_known) / 2

    def agreement(self, part: slice) -> float:
        """How often these merges join a labeled row to labeled rows."""
        both, known = self.first_known[part] @ self.second_known[part], self.known[part].sum()
        return float(both / known) if known else 0.0

    def count_above(self, agreement: float) -> int:
        """How many merges come before their agreement falls below this for good.

        Few merges involve labeled rows, so many counts fit about as well. Of those, this is the
        one after which the cost leaps most.
        """
        excess = (self.first_known * self.second_known - agreement * self.known).cumsum()
        leaps = np.diff(np.log(self.cost + np.finfo(float).tiny), append=-np.inf).clip(0)
        return int(np.where(excess >= excess.max() - SLACK, leaps, -1).argmax()) + 1


def merge_near_copies(data: Data, groups: Ints | None, rng: np.random.Generator) -> Ints | None:
    """``groups``, joined wherever they hold near-copies; or None if no clear groups emerge."""
    labeled = data.labeled
    units = np.arange(len(labeled)) if groups is None else groups
    merges = _merges(_centres(data, units, rng), units, labeled, rng)
    if not (count := _count_within_groups(merges)):
        return None
    pairs, n = (merges.first[:count], merges.second[:count]), units.max() + 1
    links = sparse.coo_array((np.ones(count), pairs), shape=(n, n))
    found = sparse.csgraph.connected_components(links, directed=False)[1][units]
    # A dense spot, such as many rows of zeros, is a pattern for the models to learn.
    sizes, known = np.bincount(found), np.bincount(found, labeled)
    limit = min(MAX_GROWTH * sizes[2 * known >= sizes].max(initial=0), MAX_SHARE * len(labeled))
    merged = numbered(np.where(sizes[found] <= limit, found, n + units))
    if merged is None or merged.max() >= units.max() or _could_be_subtypes(merged, labeled):
        return None
    return merged


def _could_be_subtypes(groups: Ints, labeled: Mask) -> bool:
    """Whether these may be kinds of positives, nearly all known, which the models must learn."""
    sizes, known = np.bincount(groups), np.bincount(groups, labeled)
    count, purity = effective_size(labeled, groups), known @ (known / sizes) / known.sum()
    large = known.sum() > NEARBY.stop * count
    return bool(large and (count < MIN_LARGE_GROUPS or purity < MIN_PURITY))


def has_near_copies(
    X: Matrix, labeled: Mask, groups: Ints | None, rng: np.random.Generator
) -> bool:
    """Whether labeled rows have labeled near-copies outside the groups that are known."""
    rows = capped_rows(labeled, rng)
    labeled, groups = labeled[rows], rows if groups is None else groups[rows]
    if labeled.sum() < 2 * NEARBY.stop:
        return False
    if not isinstance(X, np.ndarray):
        X, rows = X[rows], np.arange(len(rows))
    scale, asked = fit_scale(X, rows), subsample(np.flatnonzero(labeled), QUERIES, rng)
    # Shuffled, so that the order of the rows does not decide between equal distances.
    shuffled, count = rng.permutation(len(rows)), labeled.sum() // 2
    size = int(np.clip(_VALUES_AT_ONCE * X.shape[0] // (X.size or 1), 200, 1000))
    parts = np.split(rows[shuffled], range(size, len(rows), size))
    lines = _distances(scale(X[rows[asked]]), (scale(X[part]) for part in parts), len(rows))
    neighbours, ends = np.empty((len(asked), count), np.int32), np.empty((len(asked), 2))
    own, others = groups[asked], groups[shuffled]
    for at, line in enumerate(lines):
        line[others == own[at]] = _FARTHEST
        near = line.argpartition(count)[:count]
        near = near[line[near].argsort()]
        neighbours[at], ends[at] = shuffled[near], line[near[[0, NEARBY.stop - 1]]]
    closest, last = ends.T
    tightness = np.divide(closest, last, out=np.ones_like(last), where=last > 0)
    known = labeled[neighbours[tightness <= min(np.median(tightness), MAX_TIGHTNESS)]]
    if len(known) < NEARBY.stop:
        return False
    first = known[:, 0].astype(float)
    small = _at_least(first - known[:, NEARBY].mean(axis=1)) > MIN_EXCESS
    # In a large group the nearby rows are labeled too, and only those much further off are not.
    large = _at_least(first) > NEARLY_ALWAYS and _at_least(first - known.mean(axis=1)) > MIN_EXCESS
    return small or large


def _distances(asked: Matrix, parts: Iterable[Matrix], count: int) -> Floats:
    """From the rows ``asked`` to the ``count`` rows that come in ``parts``."""

    def squares(X: Matrix) -> Floats:
        return X.power(2) @ np.ones(X.shape[1]) if sparse.issparse(X) else np.vecdot(X, X)

    distances, own, done = np.empty((asked.shape[0], count), np.float32), squares(asked), 0
    for part in parts:
        squared = dense(asked @ (-2 * part).T) + squares(part)
        squared += own[:, None]
        distances[:, done : (done := done + part.shape[0])] = squared.clip(0, out=squared)
    return np.sqrt(distances, out=distances)


def _at_least(values: Floats) -> float:
    """Their mean, less two standard errors."""
    return float(values.mean() - 2 * values.std() / np.sqrt(len(values)))


def fit_scale(X: Matrix, rows: Ints) -> Callable[[Matrix], Matrix]:
    """A function that scales columns, so that no unit or outlier decides what is near."""
    if not isinstance(X, np.ndarray):
        X, rows = X[rows], np.arange(len(rows))
    if sparse.issparse(X) and X.shape[1] > MAX_DENSE_COLUMNS:
        sizes = dense(abs(fill_missing(X)).max(axis=0)).ravel()
        if sizes.max() <= 1:
            return fill_missing
        return lambda X: fill_missing(X) @ sparse.diags(1 / np.where(sizes > 0, sizes, 1))
    centre, spread = by_columns(_centre_and_spread, dense(X), rows)

    def scale(X: Matrix) -> Floats:
        scaled = dense(X).clip(-LARGEST, LARGEST).astype(float, copy=False)
        scaled -= centre
        scaled /= spread
        scaled.clip(-3, 3, out=scaled)
        scaled[np.isnan(scaled)] = 0
        return scaled

    return scale


def _centre_and_spread(X: Matrix) -> Floats:
    values = fill_missing(np.asfortranarray(X)).clip(-LARGEST, LARGEST)
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0, dtype=float), np.inf)
    return np.array([values.mean(axis=0, dtype=float), spread])


def _centres(data: Data, units: Ints, rng: np.random.Generator) -> Floats:
    """The mean of each unit's rows. Wide rows are projected at random, which keeps distances."""
    X: Matrix = data.X
    sample, width = capped_rows(data.labeled, rng), X.shape[1]
    scale, known = fit_scale(X, sample), sample[data.labeled[sample]]
    if width > (dimensions := int(np.clip(MAX_VALUES // len(units), *DIMENSIONS))):
        projection = rng.standard_normal((width, dimensions), np.float32)
    else:
        projection = np.eye(width, dtype=np.float32)
    if not sparse.issparse(scaled := scale(X[known])):
        # A category's features stay in one part, as each gives the others away.
        parts = np.unique(data.sources or range(width), return_inverse=True)[1] % COLUMN_PARTS
        projection *= _column_weights(scaled, units[known], parts, rng)[:, None]
    centres = np.zeros((units.max() + 1, projection.shape[1]), np.float32)
    shares = 1 / np.bincount(units)[units, None].astype(np.float32)
    for rows in row_slices(X):
        points = scale(X[rows]).astype(np.float32) @ projection
        # Noise breaks ties. Without it, a set of equal rows would yield one pair in each round.
        points += JITTER * points.std() * rng.standard_normal(points.shape, np.float32)
        np.add.at(centres, units[rows], shares[rows] * points)
    return centres


def _column_weights(known: Floats, units: Ints, parts: Ints, rng: np.random.Generator) -> Floats:
    """The share of each column's variance that lies between groups. An order's amount has little.

    Among the labeled rows ``known``, a row's closest neighbour is mostly of its own group. Each
    pass weighs the columns by how alike such pairs are, and so finds truer pairs. The columns of
    one of the ``parts`` have no say in the pairs that judge them, or those would always be alike.
    """
    asked, weights = subsample(np.arange(len(known)), QUERIES, rng), np.ones(known.shape[1])
    by_chance = 2 * known.var(axis=0) + JITTER**2
    for _ in range(WEIGHING_PASSES):
        for part in (parts == each for each in np.unique(parts)):
            points = known * weights * ~part
            distances = _distances(points[asked], [points], len(points))
            distances[units[asked, None] == units] = _FARTHEST
            tight = distances.min(axis=1).argsort()[: len(asked) // 2]
            gaps = np.square(known[asked[tight]] - known[distances[tight].argmin(axis=1)])
            weights[part] = (1 - gaps.mean(axis=0) / by_chance)[part].clip(LEAST_WEIGHT)
    return weights


def _merges(points: Floats, units: Ints, labeled: Mask, rng: np.random.Generator) -> Merges:
    """Ward's clustering of the units, whose centres ``points`` are overwritten.

    In each round, sets that are each other's closest merge. Only those in one leaf are compared.
    A round removes a share of the sets, so all rounds together take a few times the first.
    """
    sizes, known = np.bincount(units).astype(np.float32), np.bincount(units, labeled)
    names, heights = np.arange(len(points)), np.zeros(len(points))
    rounds: list[tuple[np.ndarray, ...]] = []
    while len(names) > 1 and len(rounds) < MAX_ROUNDS:
        pairs = [leaf[_closest_pairs(points[leaf], sizes[leaf])] for leaf in _leaves(points, rng)]
        a, b = np.hstack(pairs)
        costs = np.square(points[a] - points[b]).sum(axis=1) / (1 / sizes[a] + 1 / sizes[b])
        if len(pairs) > 1:
            # The dearer pairs wait, as a closer partner may lie in another leaf.
            a, b, costs = (each[costs <= np.median(costs)] for each in (a, b, costs))
        # No merge may rank before those that built its two sets.
        heights[a] = np.max([costs, heights[a], heights[b]], axis=0)
        rounds.append((heights[a], names[a], names[b], known[a] / sizes[a], known[b] / sizes[b]))
        sizes[a] += sizes[b]
        known[a] += known[b]
        points[a] += (points[b] - points[a]) * (sizes[b] / sizes[a])[:, None]
        left = np.delete(np.arange(len(names)), b)
        points, sizes, known = points[left], sizes[left], known[left]
        names, heights = names[left], heights[left]
    fields = [np.concatenate(parts) for parts in zip(*rounds, strict=True)]
    order = fields[0].argsort(kind="stable")
    return Merges(*(field[order] for field in fields))


def _leaves(points: Floats, rng: np.random.Generator) -> list[Ints]:
    """Small sets of nearby points, from halving them again and again along random lines."""
    leaves: list[Ints] = [np.arange(len(points))]
    while len(leaves[0]) > LEAF_SIZE:
        start, end = points[rng.choice(len(points), 2, replace=False)]
        along = points @ (end - start)
        ordered = (leaf[along[leaf].argsort()] for leaf in leaves)
        leaves = [half for leaf in ordered for half in np.array_split(leaf, 2)]
    return leaves


def _closest_pairs(points: Floats, sizes: Floats) -> Ints:
    """The sets that are each other's cheapest to merge with; shape (2, n_pairs)."""
    points = points - points.mean(axis=0)
    squares, own = np.square(points).sum(axis=1), np.arange(len(points))
    costs = np.add.outer(squares, squares) - 2 * (points @ points.T)
    costs /= np.add.outer(1 / sizes, 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    closest = costs.argmin(axis=1)
    return np.array([own, closest])[:, (closest[closest] == own) & (own < closest)]


def _count_within_groups(merges: Merges) -> int:
    """How many of the first merges lie within groups; 0 if the labels show no groups."""
    count = merges.count_above(merges.agreement(slice(None)))
    # Where groups overlap, agreement falls slowly. Stop halfway between its two levels.
    halfway = (merges.agreement(slice(count)) + merges.agreement(slice(count, None))) / 2
    count = merges.count_above(halfway)
    within, between = merges.agreement(slice(count)), merges.agreement(slice(count, None))
    plain = within - between >= MIN_FALL or count >= MIN_MERGED * len(merges.first)
    return count if plain and between <= MAX_AGREEMENT_BETWEEN else 0
