"""Blocks of rows that hold next to no known positives, as a rule or a delay leaves them.

A block is one side of a threshold on a column, a level, a gap or a word. Two things must hold. Its
edge is sharp: known positives are dense right up to it, and next to absent just beyond. And it has
rows that the other columns take for positives, which are labeled far less often than such rows
outside it. The class itself can do the same, as when a disease strikes only men. So a block shows
where the labels say nothing, and not that positives hide there.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense, take_rows
from puprior.base.association import LARGEST, correlations, promising_columns
from puprior.base.sampling import capped_rows, draw_folds, fewest_groups, one_of_each
from puprior.base.seeds import derive_seed
from puprior.base.stored import blocks as stretches
from puprior.data.causes import Block, feature_cause
from puprior.data.columns.cells import quote
from puprior.data.columns.kinds import Text
from puprior.data.object import Data
from puprior.scoring.stack.boosting import fit_boosted
from puprior.scoring.stack.link import log_odds

# Chosen on the everyday tables and the development list, with seeds 100 to 102.
MOST_INSIDE = 0.08
"""A block holds at most this share of the known positives."""
WINDOW = 0.2
"""The edge is judged by this share of the known positives, those nearest to it."""
LEAST_DENSITY = 0.8
"""They lie at least this densely there, compared with the middle half of them."""
EDGE_RATIO, EDGE_DEVIANCE = 8, 12
"""Labels fall at least so many times at the edge, in rate and number, this far beyond chance."""
CUT_RATIO, LEVEL_RATIO, LEAST_EXPECTED = 10, 40, 12
"""The other columns expect so many times as many known positives, and at least this number.

A level needs more than a cut does, since classes often differ sharply between levels.
"""
CAPS, MAX_FEATURES, CANDIDATES = (1500, 4500), 100, 6
TREES, TREE_FEATURES = 15, 24


class _Edge(NamedTuple):
    """The block has the rows in which ``side * value < cut``. Side 0 takes the column's gaps.

    ``is_cut`` says that the feature has more than two values.
    """

    feature: int
    side: int = 0
    cut: float = 0.0
    is_cut: bool = False


def find_blocks(data: Data, seed: int) -> list[Block]:
    """The clearest first."""
    rng = np.random.default_rng(derive_seed(seed, "blocks"))
    rows = one_of_each(data.labeled, data.groups)
    rows = rows[capped_rows(data.labeled[rows], rng, CAPS)]
    X, labeled = take_rows(data.X, rows), data.labeled[rows]
    features = promising_columns(X, labeled, MAX_FEATURES)
    best = sorted(_edges(data, X, labeled, features), reverse=True)[:CANDIDATES]
    edges = [edge for deviance, edge in best if deviance >= EDGE_DEVIANCE]
    if not edges:
        return []
    # Columns often echo each other, so none that has such an edge may judge another's block.
    marking = [feature for edge in edges for feature in _marking(data, edge)]
    others, found = np.setdiff1d(np.arange(X.shape[1]), marking), []
    for edge in edges:
        expected, seen = _expected_and_seen(X, others, labeled, _inside(data, edge, X), rng)
        if expected >= max(LEAST_EXPECTED, seen * (CUT_RATIO if edge.is_cut else LEVEL_RATIO)):
            inside = np.concatenate([_inside(data, edge, part) for part in stretches(data.X)])
            column = data.sources[edge.feature] if data.sources else edge.feature
            found.append(Block(column, _phrase(data, edge, X), _marking(data, edge), inside))
    return found


def _edges(data: Data, X: Matrix, labeled: Mask, features: Ints) -> Iterator[tuple[float, _Edge]]:
    """Each possible edge, after the deviance that it explains."""
    texts = [span for column, span in data.spans if isinstance(column, Text)]
    for edge in (_Edge(span.start) for span in texts):
        yield _deviance_of(_inside(data, edge, X), labeled), edge
    values = dense(X[:, features]).astype(float).clip(-LARGEST, LARGEST)
    for feature, column in zip(features.tolist(), values.T, strict=True):
        if any(feature in span for span in texts):
            yield _deviance_of(column > 0, labeled), _Edge(feature, -1)
            continue
        present = ~np.isnan(column)
        yield _deviance_of(~present, labeled), _Edge(feature)
        rows, known = np.sort(column[present]), np.sort(column[present & labeled])
        for side in (1, -1) if len(known) >= 2 * LEAST_EXPECTED else ():
            deviance, cut = _sharpest_cut(side * rows[::side], side * known[::side])
            yield deviance, _Edge(feature, side, cut, int(np.count_nonzero(np.diff(rows))) > 1)


def _sharpest_cut(rows: Floats, known: Floats) -> tuple[float, float]:
    """The known value below which labels stop most abruptly. Both arrays are sorted."""
    n = len(known)
    firsts = np.unique(known.searchsorted(known[: int(MOST_INSIDE * n) + 1]))
    firsts = firsts[known[firsts] > rows[0]]
    if not len(firsts):
        return 0.0, 0.0
    cuts, starts = known[firsts], rows.searchsorted(known[firsts])
    ends, step = known[firsts + max(LEAST_EXPECTED, int(WINDOW * n))], cuts - rows[starts - 1]
    # The stretch below the cut is as wide as the one above, and reaches the next lower value.
    widths, reach = np.maximum(ends - cuts, step), np.minimum(2 * cuts - ends, rows[starts - 1])
    above = known.searchsorted(ends, "right") - firsts, rows.searchsorted(ends, "right") - starts
    below = firsts - known.searchsorted(reach), starts - rows.searchsorted(reach)
    middle = np.maximum(known[3 * n // 4] - known[n // 4], step)
    # Where the negatives begin, the rate falls too. But there the known positives only thin out.
    is_dense = above[0] / widths >= LEAST_DENSITY * n / 2 / middle
    deviances = _deviance(*below, *above) * (is_dense & (above[0] >= EDGE_RATIO * below[0]))
    return float(deviances.max()), float(cuts[deviances.argmax()])


def _deviance_of(inside: Mask, labeled: Mask) -> float:
    if not 0 < inside.sum() < len(inside) or inside[labeled].mean() > MOST_INSIDE:
        return 0.0
    counts = (n for rows in (inside, ~inside) for n in (labeled[rows].sum(), rows.sum()))
    return float(_deviance(*counts))


def _deviance(known_in: Ints, rows_in: Ints, known_out: Ints, rows_out: Ints) -> Floats:
    """Of one rate of labeling against two; 0 unless the rate inside is far lower."""
    rate = (known_in + known_out) / (rows_in + rows_out)
    inner, outer = known_in / rows_in, known_out / rows_out
    gain = xlogy(known_in, inner / rate) + xlogy(known_out, outer / rate)
    return 2 * gain * (EDGE_RATIO * inner <= outer)


def _expected_and_seen(
    X: Matrix, others: Ints, labeled: Mask, inside: Mask, rng: np.random.Generator
) -> tuple[float, float]:
    """The known positives among the block's rows that the features ``others`` rank high.

    Trees learn from half of the rows outside the block. The other half shows how many to expect.
    """
    if fewest_groups(labeled[~inside]) < 2:
        return 0, 0
    if len(others) > TREE_FEATURES:
        strengths = np.abs(correlations(X, labeled, ~inside))[others]
        others = others[np.argsort(-strengths, kind="stable")[:TREE_FEATURES]]
    X = dense(X[:, others]).clip(-LARGEST, LARGEST) if len(others) else np.zeros((len(labeled), 1))
    halves = np.full(len(labeled), -1)
    halves[~inside], counts = draw_folds(labeled[~inside], 2, rng), []
    for train, test in (halves == 0, halves == 1), (halves == 1, halves == 0):
        start = np.full(train.sum(), log_odds(labeled[train]))
        scores = fit_boosted(X[train], labeled[train] * 1.0, start, TREES, rng).log_odds(X)
        top = scores >= np.median(scores[test & labeled])
        rate = labeled[top & test].mean()
        counts.append([rate * (top & inside).sum(), (top & inside & labeled).sum()])
    expected, seen = np.mean(counts, axis=0)
    return expected, seen


def _marking(data: Data, edge: _Edge) -> Ints:
    """The features that mark the block: its word, or else all of its column."""
    column, span = data.source_of(edge.feature)
    return np.array([edge.feature] if edge.side and isinstance(column, Text) else span)


def _inside(data: Data, edge: _Edge, X: Matrix) -> Mask:
    column, span = data.source_of(edge.feature)
    if not edge.side and isinstance(column, Text):
        return np.asarray(X[:, span.start : span.stop].sum(axis=1)).ravel() == 0
    values = dense(X[:, [edge.feature]]).ravel()
    return edge.side * values < edge.cut if edge.side else np.isnan(values)


def _phrase(data: Data, edge: _Edge, X: Matrix) -> str:
    """Words that follow "rows with"."""
    column, span = data.source_of(edge.feature)
    if isinstance(column, Text):
        name, word = quote(column.name), quote(column.words[edge.feature - span.start])
        return f"the word {word} in {name}" if edge.side else f"no {name}"
    cause, inside = feature_cause(X, data.encoder, edge.feature), _inside(data, edge, X)
    within, outside = cause.values[inside], cause.values[~inside & ~np.isnan(cause.values)]
    if len(np.unique(within)) == 1:
        return cause.phrase(within[0], within[0])
    if cause.levels:
        return f"anything but {cause.levels[int(outside[0])]}"
    return cause.beyond(outside.min() if edge.side > 0 else outside.max(), below=edge.side > 0)
