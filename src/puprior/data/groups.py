"""Which rows belong together: groups that the caller names, and those found in the rows.

Groups are numbered from 0 in the order of their first rows. None means that each row stands alone.
Found groups are joined to named ones, and do not depend on the seed.

Exact copies form groups, unless the data are so discrete that rows are equal by chance. So do the
values of a category with over 30 of them, if its rows are labeled all or none.

A placeholder is among the five commonest values, beside at least ten smaller groups. It has ten
times the rows that nine in ten of those stay within, and costs more precision than they all do.
Either some of its rows are labeled, but under 90 %; or none is, and they differ as strangers do.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Ints, Mask, Matrix
from puprior.base.errors import Doubt, groups_flag
from puprior.base.sampling import numbered, subsample
from puprior.data.duplicates import row_kinds
from puprior.data.near_copies import fit_scale, has_near_copies, merge_near_copies
from puprior.data.object import Data

# Chosen on seed 0 of the benchmark `groups`.
MAX_COPIES = 4
"""Equal rows are copies if they are at most this many times as many as is usual in the data."""
ONE_SIDED = 2 / 3
"""Least share of wholly labeled sets. Independent rows reach it only if 80 % are known."""
_MIN_SETS = 10

# Set by hand, as are all below. A file has a few placeholders at most, beside many true groups.
MAX_PLACEHOLDERS, MIN_OTHER_GROUPS = 5, 10
OUTSIZED = 10
"""A placeholder has this many times the rows that nine in ten of the smaller groups stay within."""
NEARLY_ALL = 0.9
"""A value with this share of labeled rows was labeled as a whole, but for some stragglers."""
ALIKE = 0.75
"""Rows are alike if their mean squared distance is under this share of that between groups."""
_PAIRS = 1000


def with_found_groups(data: Data, is_explained: Callable[[Data], bool] = lambda _: False) -> Data:
    """``data`` with the groups that the rows bear out, and with ``mends`` that say what changed.

    Placeholders leave the named groups. The values of a category that is labeled all or none, the
    copies of a row and its near-copies are joined to them. ``is_explained`` may know another reason
    why labeled rows lie close together.
    """
    if data.kinds is not None:
        return data
    groups, mends = _without_placeholders(data.groups, data)
    if data.X is None:
        return replace(data, groups=groups, mends=(*data.mends, *mends))
    names, kinds = [], row_kinds(data.X)
    if data.encoder and data.levels is not None:
        for column, levels in zip(data.encoder.many_valued, data.levels.T, strict=True):
            if labeled_together(levels[levels > 0], data.labeled[levels > 0]):
                found, said = _without_placeholders(numbered(levels - 1), data, column.name)
                groups = joined(groups, found)
                names.append(column.name)
                mends += said
    if names:
        mends.insert(0, _groups_found(names))
    groups = with_copies(groups, kinds, data.labeled)
    # The groups are a property of the data, so they do not vary with the caller's seed.
    rng = np.random.default_rng(0)
    lie_together = has_near_copies(data.X, data.labeled, groups, rng)
    if lie_together and not is_explained(replace(data, groups=groups)):
        merged = merge_near_copies(data, groups, rng)
        groups = groups if merged is None else merged
        mends.append(_unclear_groups() if merged is None else _near_copies(merged))
    return replace(data, groups=groups, kinds=kinds, mends=(*data.mends, *mends))


def placeholders(groups: Ints, data: Data) -> Ints:
    """The groups that stand for no group, as "guest" does among customers.

    Such a value dwarfs the others. Only some of its rows are labeled; or none is, and they have
    nothing in common although the rows of other groups do.
    """
    sizes, known = np.bincount(groups), np.bincount(groups, data.labeled)
    order, outsized = np.argsort(-sizes, kind="stable"), 0
    for count in range(1, min(MAX_PLACEHOLDERS, len(sizes) - MIN_OTHER_GROUPS) + 1):
        size, smaller = sizes[order[count - 1]], sizes[order[count:]]
        # By Kish's formula, it then costs the sample more precision than all smaller groups do.
        if size**2 > smaller @ smaller and size >= OUTSIZED * np.quantile(smaller, 0.9):
            outsized = count
    large = order[:outsized]
    found = (known[large] > 0) & (known[large] < NEARLY_ALL * sizes[large])
    if data.X is not None and (unknown := known[large] == 0).any():
        found |= unknown & _alone_in_varying(data.X, groups, large)
    return large[found]


def _alone_in_varying(X: Matrix, groups: Ints, large: Ints) -> Mask:
    """Whether each large group's rows differ as strangers do, while smaller groups' are alike."""
    rng = np.random.default_rng(0)
    scale = fit_scale(X, subsample(np.arange(len(groups)), _PAIRS, rng))
    # Pairs of rows that are next to each other once the groups and their rows are shuffled.
    order = np.lexsort((rng.random(len(groups)), rng.permutation(len(groups))[groups]))
    first, second = groups[order[:-1]], groups[order[1:]]

    def spread(pairs: Mask) -> float:
        at = subsample(np.flatnonzero(pairs), _PAIRS, rng)
        gaps = scale(X[order[at]]) - scale(X[order[at + 1]])
        return float(np.square(gaps.data if sparse.issparse(gaps) else gaps).sum() / len(at))

    within, limit = first == second, ALIKE * spread(first != second)
    smaller = within & ~np.isin(first, large)
    if smaller.sum() < MIN_OTHER_GROUPS or spread(smaller) >= limit:
        return np.zeros(len(large), bool)
    return np.array([spread(within & (first == group)) >= limit for group in large])


def _without_placeholders(
    groups: Ints | None, data: Data, column: str | None = None
) -> tuple[Ints | None, list[Doubt]]:
    """``groups`` with each row of a placeholder alone, and a doubt that says so."""
    if groups is None or not len(found := placeholders(groups, data)):
        return groups, []
    alone = np.isin(groups, found)
    values = "one value" if len(found) == 1 else f"{len(found)} values"
    message = (
        f"{alone.sum():,} of the {len(groups):,} rows share {values} of "
        f"{'the group column' if column is None else repr(column)}, but do not behave like a "
        'group. That was taken for a placeholder, such as "guest", so these rows stand alone. '
        f"If some do belong together, give them a value of their own in {groups_flag()}."
    )
    facts = {"column": column, "values": len(found), "rows": int(alone.sum())}
    return numbered(np.where(alone, -1, groups)), [Doubt("placeholder", message, facts)]


def _groups_found(names: list[str]) -> Doubt:
    message = (
        f"Rows that share a value of {', '.join(map(repr, names))} are labeled all or none, so "
        f"they were taken as groups. If that is right, say so with {groups_flag()}."
    )
    return Doubt("groups_found", message, {"columns": names})


def _near_copies(groups: Ints) -> Doubt:
    count = int(groups.max()) + 1
    message = (
        "Labeled rows have near-copies that are labeled too, as if whole customers, families or "
        f"recordings were labeled at once. So the {len(groups):,} rows were taken as {count:,} "
        "groups of similar rows. If you know what the rows belong to, name that with "
        f"{groups_flag()} instead."
    )
    return Doubt("near_copies", message, {"groups": count})


def _unclear_groups() -> Doubt:
    return Doubt(
        "unclear_groups",
        "Labeled rows lie close to other labeled rows, but in no clear groups, so none were "
        "formed. That is right if nearly all positives are known. But if whole customers, families "
        "or recordings were labeled at once, the labels set no limit to the share: name them with "
        f"{groups_flag()}.",
    )


def joined(first: Ints | None, second: Ints | None) -> Ints | None:
    """The groups that keep together what either of two groupings keeps together."""
    if first is None or second is None:
        return second if first is None else first
    n = len(first)
    links = sparse.coo_array((np.ones(n), (first, n + second)), shape=(2 * n, 2 * n))
    return numbered(sparse.csgraph.connected_components(links, directed=False)[1][first])


def with_copies(groups: Ints | None, kinds: Ints, labeled: Mask) -> Ints | None:
    """``groups``, joined wherever they hold copies of one row. See :func:`row_kinds`."""
    if kinds[-1] == len(kinds) - 1:
        return groups
    if groups is None:
        return numbered(_copies(kinds, labeled))
    # What a group repeats within itself is accounted for already.
    rows = np.unique(groups * len(groups) + kinds, return_index=True)[1]
    codes = np.full(len(groups), -1)
    codes[rows] = _copies(kinds[rows], labeled[rows])
    both = joined(groups, numbered(codes))
    # Among large groups, a few rows that are equal by chance would chain most of them into one.
    chained = both is not None and np.bincount(both).max() > MAX_COPIES * np.bincount(groups).max()
    return groups if chained else both


def labeled_together(codes: Ints, labeled: Mask) -> bool:
    """Whether rows that share a code are labeled all or none, as independent rows are not.

    The smallest sets of such rows are asked, because in larger ones copies and chance mix.
    """
    sizes, known = np.bincount(codes), np.bincount(codes, labeled)
    sizes, known = (counts[(sizes > 1) & (known > 0)] for counts in (sizes, known))
    if len(sizes) < _MIN_SETS / 2:
        return False
    smallest = sizes <= np.sort(sizes)[: max(_MIN_SETS, len(sizes) // 5)][-1]
    return bool((known == sizes)[smallest].mean() > ONE_SIDED)


def _copies(kinds: Ints, labeled: Mask) -> Ints:
    """A code shared by the copies of each row, or -1. ``kinds`` is equal for equal rows.

    In discrete data, equal rows are independent, and holding them out together would hide a whole
    pattern from the models. So they count as copies only where most rows have no equal, and
    nothing is hidden, or where their labels show it. Even then, a very common row is a pattern.
    """
    sizes, known = np.bincount(kinds), np.bincount(kinds, labeled)
    alone = max((sizes[kinds[side]] == 1).mean() for side in (labeled, ~labeled))
    if alone < 0.5 and not labeled_together(kinds, labeled):
        return np.full(len(kinds), -1)
    usual = int(np.quantile(sizes, 0.25, method="lower"))
    whole = ((sizes <= MAX_COPIES * usual) | (known == sizes))[kinds]
    # A very common row was copied as often as the others, so split it into sets of the usual size.
    sides = 2 * kinds + labeled
    turn = pd.Series(sides).groupby(sides).cumcount().to_numpy() // usual
    return np.where(whole, 2 * kinds, sides + (turn + 1) * 2 * len(kinds))
