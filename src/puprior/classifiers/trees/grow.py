"""Growing one tree by recursive greedy risk minimisation (Wilton et al., NeurIPS 2022).

A node is a range of one array of row numbers. For a dense matrix that range stays sorted, so its
labeled rows come first and a column is always read forwards. The kernels share this file because
Numba's cache does not notice an edit to a function in another one.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.kernels import kernel
from puprior.classifiers.trees.columns import MISSING, Columns

Int32: TypeAlias = Any  # keys and counts stay this narrow, to fit more of them in a vector
Entries: TypeAlias = tuple[Ints, Ints, Ints, Ints]
"""Sparse columns: where each starts and ends, and each entry's row and key; labeled rows first."""
Scratch: TypeAlias = tuple[Ints, Ints, Ints, Ints, Floats]
"""Each row's position, the features and their positions, and room for a column and its weights."""

# A threshold stays this share of the outermost gaps from the extremes, as in the authors' program.
_MARGIN = 0.4
# A sparse node copies its own entries if it has more than _FEW_COLUMNS that may vary, and is
# _SHRUNK times smaller than at the last copy, up to _LEVELS times on a path. Set by hand. Narrower
# sparse matrices give the same trees as dense ones.
_FEW_COLUMNS, _SHRUNK, _LEVELS = 500, 3, 5
_LOWEST, _LARGEST = np.int32(-MISSING), np.int32(MISSING - 1)

_NODE = np.dtype(
    [
        ("feature", np.int32),
        ("threshold", np.float32),
        ("left", np.int32),
        ("missing_left", np.bool_),
        ("vote", np.bool_),
        ("gain", np.float64),
        ("weight", np.float64),
    ],
    align=True,
)


class Rules(NamedTuple):
    """How to grow a tree. ``w_p`` and ``w_u`` weigh one labeled and one unlabeled row."""

    w_p: float
    w_u: float
    supervised: bool
    non_negative: bool
    logistic: bool
    max_features: int
    n_thresholds: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int


@kernel(allocates=False)
def node_risk(positive: float, total: float, logistic: bool, non_negative: bool) -> float:
    """Least risk of a constant output in a node, given its positive and its total weight."""
    negative = total - positive
    if positive == 0 or negative == 0 or (negative < 0 and non_negative):
        return 0.0
    if total == 0 or (negative < 0 and logistic):
        return -np.inf
    if logistic:
        return -positive * np.log(positive / total) - negative * np.log(negative / total)
    return 4 * positive * negative / total


@kernel(allocates=False)
def _weight(rules: Rules, m_p: float, m_u: float) -> float:
    return m_u * rules.w_u + (m_p * rules.w_p if rules.supervised else 0.0)


@kernel(allocates=False)
def _risk(rules: Rules, m_p: float, m_u: float) -> float:
    return node_risk(m_p * rules.w_p, _weight(rules, m_p, m_u), rules.logistic, rules.non_negative)


@kernel(allocates=False)
def _number(key: Int32) -> float:
    return np.copysign(np.float64(np.int32(abs(key)).view(np.float32)), key)


@kernel(allocates=False)
def _key(number: float) -> Int32:
    magnitude = np.float32(abs(number)).view(np.int32)
    return np.int32(-magnitude if number < 0 else magnitude)


@kernel(allocates=False)
def _extremes(keys: Ints, n: int, above: Int32, below: Int32) -> tuple[Int32, Int32]:
    """The least of ``keys[:n]`` over ``above``, and the greatest under ``below``."""
    least, greatest = MISSING, _LOWEST
    for i in range(n):
        least = min(least, keys[i] if keys[i] > above else MISSING)
        greatest = max(greatest, keys[i] if keys[i] < below else _LOWEST)
    return least, greatest


@kernel(allocates=False)
def _count(keys: Ints, k_p: int, k: int, threshold: Int32) -> tuple[Int32, Int32]:
    """How many of ``keys[:k_p]``, and of ``keys[k_p:k]``, are at most ``threshold``."""
    labeled = everything = np.int32(0)
    for i in range(k_p):
        labeled = np.int32(labeled + (keys[i] <= threshold))
    for i in range(k):
        everything = np.int32(everything + (keys[i] <= threshold))
    return labeled, everything - labeled


@kernel(allocates=False)
def _weigh(column: tuple[Ints, Floats, int, int], threshold: Int32) -> tuple[float, float]:
    """As ``_count``, with each row counted by its weight in ``loads``."""
    (keys, loads, k_p, k), labeled, unlabeled = column, 0.0, 0.0
    for i in range(k_p):
        labeled += loads[i] * (keys[i] <= threshold)
    for i in range(k_p, k):
        unlabeled += loads[i] * (keys[i] <= threshold)
    return labeled, unlabeled


@kernel(allocates=False)
def _weigh_left(
    column: tuple[Ints, Floats, int, int], key: Int32, missing_left: bool, t_p: float, t_u: float
) -> tuple[float, float]:
    """What goes left at ``key`` in a node that weighs ``t_p`` and ``t_u``, unstored zeros too."""
    (p, u), (stored_p, stored_u) = _weigh(column, key), _weigh(column, MISSING)
    if key >= 0:
        p, u = p + t_p - stored_p, u + t_u - stored_u
    if missing_left:
        present_p, present_u = _weigh(column, _LARGEST)
        p, u = p + stored_p - present_p, u + stored_u - present_u
    return p, u


@kernel(allocates=False)
def _totals(columns: Columns, rows: Ints, m_p: int) -> tuple[float, float]:
    """What the labeled and the unlabeled ones among ``rows`` weigh, in rows."""
    if len(columns.weights) == 0:
        return float(m_p), float(len(rows) - m_p)
    labeled = unlabeled = 0.0
    for row in rows:
        labeled += columns.weights[row] * (row < columns.n_labeled)
        unlabeled += columns.weights[row] * (row >= columns.n_labeled)
    return labeled, unlabeled


@kernel(allocates=False)
def _swap(items: Ints, places: Ints, first: int, second: int) -> None:
    """``places`` has each item's position."""
    items[first], items[second] = items[second], items[first]
    places[items[first]], places[items[second]] = first, second


@kernel(allocates=False)
def _narrow(
    columns: Columns, rows: Ints, features: Ints, places: Ints, n_constant: int, own: Entries
) -> int:
    """Fill ``own`` with the sparse entries of ``rows``, and return the new ``n_constant``.

    The columns that have no entry there join the constant ones.
    """
    (starts, ends, owners, values), border = own, len(features)
    for row in rows:
        for entry in range(columns.row_indptr[row], columns.row_indptr[row + 1]):
            feature = columns.row_indices[entry]
            if n_constant <= places[feature] < border:
                border -= 1
                _swap(features, places, places[feature], border)
                ends[feature] = 0
            ends[feature] += 1
    filled = 0
    for feature in features[border:]:
        starts[feature], ends[feature], filled = filled, filled, filled + ends[feature]
    for labeled in (True, False):
        for row in rows:
            if (row < columns.n_labeled) == labeled:
                for entry in range(columns.row_indptr[row], columns.row_indptr[row + 1]):
                    feature = columns.row_indices[entry]
                    if places[feature] >= border:
                        owners[ends[feature]], values[ends[feature]] = row, columns.row_data[entry]
                        ends[feature] += 1
    return border


@kernel(allocates=False)
def _read_dense(columns: Columns, feature: int, rows: Ints, keys: Ints) -> None:
    slot = columns.slot[feature]
    if columns.coded[slot]:
        for i in range(len(rows)):
            keys[i] = columns.levels[slot, columns.codes[slot, rows[i]]]
    else:
        for i in range(len(rows)):
            keys[i] = columns.plain[slot, rows[i]]


@kernel(allocates=False)
def _best_split(
    columns: Columns,
    entries: Entries,
    rules: Rules,
    rng: np.random.Generator,
    rows: Ints,
    m_p: int,
    n_constant: int,
    scratch: Scratch,
) -> tuple[Int32, Int32, bool, int, int, int]:
    """Draw candidates for the node that holds ``rows``, and keep the one of least risk.

    ``features[:n_constant]`` are known to be constant here, and those found so join them.
    Returns the feature (-1 for none), the threshold's key, whether missing values go left,
    the labeled and unlabeled rows that go left, and the new ``n_constant``.
    """
    place, features, feature_place, keys, loads = scratch
    m, start, (starts, ends, owners, values) = len(rows), place[rows[0]], entries
    m_u = m - m_p
    best, least_risk = (np.int32(-1), np.int32(0), False, 0, 0), np.inf
    weighted, (t_p, t_u) = len(columns.weights) > 0, _totals(columns, rows, m_p)
    if weighted and not columns.is_sparse:
        for i in range(m):
            loads[i] = columns.weights[rows[i]]

    undrawn = len(features)
    while undrawn > n_constant and len(features) - undrawn < rules.max_features:
        drawn = n_constant + int(rng.random() * (undrawn - n_constant))
        feature = features[drawn]

        # keys[:k] are the node's stored values, k_p of them labeled; the other rows hold zero.
        k_p, k = m_p, m
        if columns.is_sparse:
            k_p = k = 0
            for entry in range(starts[feature], ends[feature]):
                row = owners[entry]
                inside = (start <= place[row]) & (place[row] < start + m)
                keys[k] = values[entry]
                if weighted:
                    loads[k] = columns.weights[row]
                k += inside
                k_p += inside & (row < columns.n_labeled)
            keys[k] = 0
        else:
            _read_dense(columns, feature, rows, keys)
        n_values = min(k + 1, m)
        low, high = _extremes(keys, n_values, _LOWEST, MISSING)
        missing_p = missing_u = 0
        if columns.has_missing:
            present_p, present_u = _count(keys, k_p, k, _LARGEST)
            missing_p, missing_u = k_p - present_p, k - k_p - present_u
        missing = missing_p + missing_u

        if missing == m or (low == high and missing == 0):
            _swap(features, feature_place, drawn, n_constant)
            n_constant += 1
            continue
        undrawn -= 1
        _swap(features, feature_place, drawn, undrawn)

        first, last = _number(low), _number(high)
        if low < high:
            second, second_last = _extremes(keys, n_values, low, high)
            first += _MARGIN * (_number(second) - first)
            last -= _MARGIN * (last - _number(second_last))
        for _ in range(rules.n_thresholds):
            threshold = _key(first + rng.random() * (last - first))
            if threshold >= high:  # rounded up between neighbouring floats
                threshold = low
            left_p, left_u = _count(keys, k_p, k, threshold)
            if threshold >= 0:
                left_p, left_u = left_p + m_p - k_p, left_u + m_u - (k - k_p)
            for side in range(2 if missing else 1):
                p, u = left_p + side * missing_p, left_u + side * missing_u
                if min(p + u, m - p - u) < rules.min_samples_leaf:
                    continue
                l_p, l_u = float(p), float(u)
                if weighted:
                    l_p, l_u = _weigh_left((keys, loads, k_p, k), threshold, side == 1, t_p, t_u)
                    # Rounding must not leave weight on a side that has no rows.
                    l_p = 0.0 if p == 0 else t_p if p == m_p else l_p
                    l_u = 0.0 if u == 0 else t_u if u == m_u else l_u
                risk = _risk(rules, l_p, l_u) + _risk(rules, t_p - l_p, t_u - l_u)
                if risk < least_risk:
                    # With no missing value to learn from, later ones follow most of the rows.
                    missing_left = side == 1 if missing else 2 * (l_p + l_u) > t_p + t_u
                    best, least_risk = (feature, threshold, missing_left, p, u), risk
    return (*best, n_constant)


@kernel()
def grow_tree(columns: Columns, rules: Rules, rng: np.random.Generator) -> np.ndarray:
    """One tree, as an array of ``_NODE`` records with the root first."""
    n, d = columns.n_rows, columns.n_features
    rows, place, spare = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.uint32)
    features, feature_place = np.empty(d, np.int32), np.empty(d, np.int32)
    keys, loads = np.empty(n + 1, np.int32), np.empty(len(columns.weights) + 1)
    scratch = place, features, feature_place, keys, loads
    for i in range(n):
        rows[i] = place[i] = i
    for i in range(d):
        features[i] = feature_place[i] = i

    levels = _LEVELS * columns.is_sparse
    starts, ends = np.empty((levels, d), np.int64), np.empty((levels, d), np.int64)
    shape = levels, len(columns.data)
    owners, values = np.empty(shape, np.uint32), np.empty(shape, np.int32)

    nodes, size = np.empty(2 * n, _NODE), 1  # pages that are never written take no memory
    pending = [(0, 0, columns.n_labeled, n - columns.n_labeled, 0, 0, n, -1)]
    while pending:
        index, start, m_p, m_u, depth, n_constant, narrowed, level = pending.pop()
        node, m = nodes[index], m_p + m_u
        node.feature, node.threshold, node.left, node.missing_left, node.gain = -1, 0, -1, False, 0
        held = rows[start : start + m]
        t_p, t_u = _totals(columns, held, m_p)
        node.weight = _weight(rules, t_p, t_u)
        node.vote = 2 * t_p * rules.w_p > node.weight
        risk = _risk(rules, t_p, t_u)
        pure = risk <= 0 if rules.non_negative else m_p == 0 or risk == -np.inf
        if pure or depth >= rules.max_depth or m < rules.min_samples_split:
            continue
        # A small node holds few of a sparse matrix's entries. So whenever the nodes have shrunk
        # enough, theirs are copied to the next level, which serves all nodes below.
        narrows = columns.is_sparse and len(features) - n_constant > _FEW_COLUMNS
        narrows &= _SHRUNK * m < narrowed and level + 1 < len(starts)
        level += narrows
        entries = columns.indptr[:-1], columns.indptr[1:], columns.indices, columns.data
        if level >= 0:
            entries = starts[level], ends[level], owners[level], values[level]
        if narrows:
            n_constant = _narrow(columns, held, features, feature_place, n_constant, entries)
            narrowed = m
        split = _best_split(columns, entries, rules, rng, held, m_p, n_constant, scratch)
        feature, threshold, missing_left, p, u, n_constant = split
        if feature < 0:
            continue
        node.feature, node.threshold, node.left = feature, _number(threshold), size
        node.missing_left = missing_left

        if columns.is_sparse:
            # Most rows hold zero and go one way, so only the others are moved.
            border = start + m - 1 if threshold >= 0 else start
            for entry in range(columns.indptr[feature], columns.indptr[feature + 1]):
                key, at = columns.data[entry], place[columns.indices[entry]]
                goes_left = (key <= threshold) | (missing_left & (key == MISSING))
                if start <= at < start + m and goes_left != (threshold >= 0):
                    _swap(rows, place, at, border)
                    border += 1 if goes_left else -1
        else:
            _read_dense(columns, feature, held, keys)
            left = right = np.uint32(0)
            for i in range(m):
                goes_left = (keys[i] <= threshold) | (missing_left & (keys[i] == MISSING))
                held[left] = spare[right] = held[i]
                left, right = np.uint32(left + goes_left), np.uint32(right + (not goes_left))
            for i in range(right):
                held[left + i] = spare[i]

        # Always the non-negative risk, since uPU's own reduction is often infinite.
        l_p, l_u = _totals(columns, held[: p + u], p)
        children = max(_risk(rules, l_p, l_u), 0.0) + max(_risk(rules, t_p - l_p, t_u - l_u), 0.0)
        node.gain = max(risk, 0.0) - children

        inherited = depth + 1, n_constant, narrowed, level
        pending.append((size + 1, start + p + u, m_p - p, m_u - u, *inherited))
        pending.append((size, start, p, u, *inherited))
        size += 2
    return nodes[:size].copy()
