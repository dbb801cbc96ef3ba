"""Every fold, bag and subsample of rows is drawn here.

``groups`` numbers each row's group from 0 up without gaps. None means that every row stands alone.
"""

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask

# Set by hand, to bound the time of a fit.
MAX_LABELED, MAX_UNLABELED = 5_000, 20_000
"""The built-in models are fitted to no more rows than this."""


def draw_folds(
    labeled: Mask, count: int, rng: np.random.Generator, groups: Ints | None = None
) -> Ints:
    """Each row's fold. Groups stay whole, and the folds get equal numbers of each kind of group."""
    groups = np.arange(len(labeled)) if groups is None else groups
    sizes = np.bincount(groups)
    known = np.bincount(groups, labeled)
    kinds = np.sign(known) + (known == sizes)  # unlabeled, mixed, labeled
    order = rng.permutation(len(sizes))
    folds = np.empty(len(sizes), np.intp)
    # Dealing the large groups first keeps the folds about equal in rows too.
    folds[order[np.lexsort((-sizes[order], kinds[order]))]] = np.arange(len(sizes)) % count
    return folds[groups]


def bootstrap_counts(n: int, rng: np.random.Generator) -> Ints:
    """How often each of ``n`` things is drawn in ``n`` draws with replacement."""
    return np.bincount(rng.integers(n, size=n), minlength=n)


def draw_bags(
    n_rows: int, members: int, rng: np.random.Generator, groups: Ints | None = None
) -> Ints:
    """Count each row in each bootstrap sample of the groups; shape (members, n_rows).

    A group that lands in every bag is taken out of one, so that some member can score it.
    """
    count = n_rows if groups is None else groups.max() + 1
    bags = np.empty((members, count), np.uint8)
    for bag in bags:
        bag[:] = bootstrap_counts(count, rng)
    everywhere = np.flatnonzero(bags.all(axis=0))
    bags[rng.integers(members, size=len(everywhere)), everywhere] = 0
    return bags if groups is None else bags[:, groups]


def subsample(rows: Ints, cap: int, rng: np.random.Generator) -> Ints:
    """All of ``rows``, or ``cap`` of them at random and in order."""
    return rows if len(rows) <= cap else np.sort(rng.choice(rows, cap, replace=False))


def capped_rows(
    labeled: Mask, rng: np.random.Generator, caps: tuple[int, int] | None = None
) -> Ints:
    """All rows, or a random sample of a side (labeled, unlabeled) that has more than its cap."""
    sides = zip((labeled, ~labeled), caps or (MAX_LABELED, MAX_UNLABELED), strict=True)
    kept = [subsample(np.flatnonzero(side), cap, rng) for side, cap in sides]
    return np.sort(np.concatenate(kept))


def thinned_rows(labeled: Mask, total: int, rng: np.random.Generator) -> Ints:
    """At most ``total`` rows. The larger side is thinned first, and both once they are equal."""
    cap = max(total // 2, total - min(labeled.sum(), (~labeled).sum()))
    return capped_rows(labeled, rng, (cap, cap))


def evenly_spaced(values: np.ndarray, size: int, weights: Floats | None = None) -> np.ndarray:
    """``size`` of the values in rising order, at equal steps of weight. Heavy ones may repeat."""
    if weights is None or weights.min() == weights.max():
        return np.sort(values)[np.arange(1, size + 1) * len(values) // (size + 1)]
    order = np.argsort(values)
    passed = np.cumsum(weights[order])
    steps = np.arange(1, size + 1) * passed[-1] / (size + 1)
    return values[order[passed.searchsorted(steps, "right")]]


def one_of_each(labeled: Mask, groups: Ints | None) -> Ints:
    """The first labeled and the first unlabeled row of each group."""
    if groups is None:
        return np.arange(len(labeled))
    return np.sort(np.unique(2 * groups + labeled, return_index=True)[1])


def group_counts(labeled: Mask, groups: Ints | None) -> tuple[int, int]:
    """How many groups have labeled rows, and how many have unlabeled ones."""
    firsts = labeled[one_of_each(labeled, groups)]
    return int(firsts.sum()), int((~firsts).sum())


def fewest_groups(labeled: Mask, groups: Ints | None = None) -> int:
    """The number of groups on the side that has fewer. Scoring out of sample takes two."""
    return min(group_counts(labeled, groups))


def effective_size(side: Mask, groups: Ints | None, weights: Floats | None = None) -> int:
    """One side's effective sample size: its groups, or fewer if they weigh unequally.

    This is Kish's formula. It takes the rows of a group to be alike, which errs on the safe side.
    """
    sizes = np.ones(side.sum()) if weights is None else weights[side]
    if groups is not None:
        sizes = np.bincount(groups[side], sizes)
    return round(sizes.sum() ** 2 / (sizes @ sizes))


def numbered(codes: Ints) -> Ints | None:
    """Groups from any codes, in the order of their first rows. A negative code stands alone."""
    codes = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[groups] if len(firsts) < len(groups) else None
