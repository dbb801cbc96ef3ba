"""Out-of-sample scores from a blend of linear, neural and tree models.

The rows are dealt into folds. Each model is fitted to a capped sample of the other folds and
scores one, at several strengths of regularisation. The blend takes the best strength of each.
"""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.parallel import thread_map
from puprior.base.sampling import capped_rows, draw_folds, fewest_groups
from puprior.base.seeds import derive_seed
from puprior.transforms.level_rates import held_out_rates
from puprior.transforms.stack.bins import bin_columns
from puprior.transforms.stack.blend import blend_scores
from puprior.transforms.stack.boosting import boosted_trees
from puprior.transforms.stack.forest import extra_trees
from puprior.transforms.stack.linear import dense_linear, sparse_linear
from puprior.transforms.stack.network import small_network
from puprior.transforms.stack.views import Fold, Views, make_views

FOLDS = 5
FEW_LABELED, FEW_ROWS = 500, 25_000
"""With fewer labeled rows and fewer rows in all, two rounds of cross-validation are averaged."""

Model = Callable[[Views, Fold, np.random.Generator], Floats]
"""Returns log(density of positives / density of unlabeled rows), shape (strengths, test rows)."""


def stacked_scores(
    X: Matrix,
    labeled: Mask,
    seed: int = 0,
    n_jobs: int | None = 1,
    groups: Ints | None = None,
    levels: Ints | None = None,
) -> Floats:
    """Pr(labeled | x) of every row, from models that were fitted without it or its group.

    ``X`` is dense or CSR and may hold NaN. A single group on either side gives constant scores.
    ``levels`` holds the categories of :mod:`..level_rates`, which each fold encodes for itself.
    """
    if fewest_groups(labeled, groups) < 2:
        return np.full(len(labeled), labeled.mean())
    rng = np.random.default_rng(derive_seed(seed, "rows"))
    small = labeled.sum() < FEW_LABELED and len(labeled) < FEW_ROWS
    deals = [deal_folds(labeled, rng, groups, levels) for _ in range(2 if small else 1)]
    # One BLAS thread: sums, and so results, must not depend on the machine's cores.
    with threadpool_limits(1):
        views = make_views(X, labeled, rng, groups)
        models: list[Model] = [small_network, boosted_trees, extra_trees, dense_linear]
        if views.wide is not None:
            models.append(sparse_linear)
        candidates = [cross_fit(model, views, deals, seed, n_jobs) for model in models]
        return blend_scores(candidates, labeled, capped_rows(labeled, rng))


def deal_folds(
    labeled: Mask, rng: np.random.Generator, groups: Ints | None = None, levels: Ints | None = None
) -> list[Fold]:
    """Folds with equal shares of labeled groups."""
    dealt = draw_folds(labeled, FOLDS, rng, groups)

    def fold(index: int) -> Fold:
        others = np.flatnonzero(dealt != index)
        train, rates = others[capped_rows(labeled[others], rng)], None
        if levels is not None:
            rates = bin_columns(held_out_rates(levels, labeled, dealt, index), train)
        return Fold(train, labeled[train], np.flatnonzero(dealt == index), rates)

    return [fold(index) for index in range(dealt.max() + 1)]


def cross_fit(
    model: Model, views: Views, deals: list[list[Fold]], seed: int, n_jobs: int | None
) -> Floats:
    """The model's scores of all rows, one line for each strength."""
    folds = [fold for deal in deals for fold in deal]

    def fit(index: int) -> Floats:
        rng = np.random.default_rng(derive_seed(seed, model.__name__, index))
        return model(views.beside(folds[index].rates), folds[index], rng).astype(np.float32)

    parts = thread_map(fit, range(len(folds)), n_jobs, model.__name__.replace("_", " "))
    scores = np.zeros((len(parts[0]), len(views.codes)), np.float32)
    for fold, part in zip(folds, parts, strict=True):
        scores[:, fold.test] += part / len(deals)
    return scores
