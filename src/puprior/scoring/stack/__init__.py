"""Out-of-sample scores from a blend of linear, neural and tree models.

The rows are dealt into folds. Each model is fitted to a capped sample of the other folds and
scores one, at several strengths of regularisation. The blend takes the best strength of each.

The settings were chosen on the development list, ``data/development.yaml``. There the ranking's AUC
falls by 0.004 without the network or the trees, and by 0.001 without the linear model. A second
round without the likely positives would double the time, and lowers the error at middling priors
only by raising it at high ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Ints, Mask, Matrix, take_rows
from puprior.base.parallel import thread_map
from puprior.base.sampling import capped_rows, draw_folds, fewest_groups
from puprior.base.seeds import derive_seed
from puprior.base.stored import row_slices
from puprior.scoring.level_rates import held_out_tables
from puprior.scoring.stack.bins import fit_bins
from puprior.scoring.stack.blend import fit_blend
from puprior.scoring.stack.boosting import boosted_trees
from puprior.scoring.stack.linear import dense_linear, sparse_linear
from puprior.scoring.stack.link import log_odds
from puprior.scoring.stack.network import small_network
from puprior.scoring.stack.views import Predict, Views, fit_viewer

FOLDS = 5
FEW_LABELED, FEW_ROWS = 500, 25_000
"""With fewer labeled rows and fewer rows in all, two rounds of cross-validation are averaged."""

Model = Callable[[Views, Mask, np.random.Generator], list[Predict]]
"""Fits to some rows and their labels, at each of its strengths."""


class Fold(NamedTuple):
    """The rows to fit to, and a mask of those to score.

    ``own`` takes the views of some rows and their positions, and adds this fold's own columns.
    """

    train: Ints
    test: Mask
    own: Callable[[Views, Ints], Views]

    def scores(self, predictors: Sequence[Predict], views: Views, rows: Ints) -> Floats:
        """A line for each predictor, which is 0 for those of the rows that are not to be scored."""
        lines, held_out = np.zeros((len(predictors), len(rows)), np.float32), self.test[rows]
        if held_out.any():
            views = self.own(views.take(held_out), rows[held_out])
            lines[:, held_out] = [predict(views) for predict in predictors]
        return lines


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
    rounds = 2 if small else 1
    folds = [fold for _ in range(rounds) for fold in deal_folds(labeled, rng, groups, levels)]
    sample = capped_rows(labeled, rng)
    # One BLAS thread: sums, and so results, must not depend on the machine's cores.
    with threadpool_limits(1):
        view = fit_viewer(X, labeled, sample, rng, groups)
        needed = np.unique(np.concatenate([sample, *(fold.train for fold in folds)]))
        views = view(take_rows(X, needed)).with_gram()
        sampled = views.take(needed.searchsorted(sample)) if len(sample) < len(needed) else views
        models: list[Model] = [small_network, boosted_trees, dense_linear]
        models += [sparse_linear] * (views.wide is not None)

        def fit(task: tuple[int, Model]) -> tuple[list[Predict], Floats]:
            (index, model), fold = task, folds[task[0]]
            seen = views if model is sparse_linear else replace(views, wide=None, gram=None)
            train = fold.own(seen.take(needed.searchsorted(fold.train)), fold.train)
            own_rng = np.random.default_rng(derive_seed(seed, model.__name__, index))
            predictors = model(train, labeled[fold.train], own_rng)
            return predictors, fold.scores(predictors, sampled, sample) / rounds

        # Tasks alternate between models, as two linear fits at once would compete for the GIL.
        fits = thread_map(fit, product(range(len(folds)), models), n_jobs, "Fitting models")
        by_model = [fits[at :: len(models)] for at in range(len(models))]
        candidates = [np.sum([lines for _, lines in own], axis=0) for own in by_model]
        best, weights = fit_blend(candidates, labeled[sample])

        def score(stretch: slice) -> Floats:
            rows, block = np.arange(*stretch.indices(len(labeled))), view(X[stretch])
            lines = np.zeros((len(models), len(rows)))
            for index, fold in enumerate(folds):
                chosen = [own[index][0][at] for own, at in zip(by_model, best, strict=True)]
                lines += fold.scores(chosen, block, rows) / rounds
            return weights[1:] @ lines

        if len(sample) < len(labeled):
            ratios = np.concatenate(thread_map(score, row_slices(X), n_jobs, "Scoring"))
        else:
            ratios = weights[1:] @ [lines[at] for lines, at in zip(candidates, best, strict=True)]
    return expit(log_odds(labeled) + weights[0] + ratios)


def deal_folds(
    labeled: Mask, rng: np.random.Generator, groups: Ints | None = None, levels: Ints | None = None
) -> list[Fold]:
    """Folds with equal shares of labeled groups."""
    dealt = draw_folds(labeled, FOLDS, rng, groups)

    def fold(index: int) -> Fold:
        others = np.flatnonzero(dealt != index)
        train = others[capped_rows(labeled[others], rng)]
        if levels is None:
            return Fold(train, dealt == index, lambda views, _: views)
        tables = held_out_tables(levels, labeled, dealt, index)

        def rates(rows: Ints) -> Floats:
            return tables[dealt[rows, None], levels[rows]]

        bins = fit_bins(rates(train))
        return Fold(train, dealt == index, lambda views, rows: views.beside(bins, rates(rows)))

    return [fold(index) for index in range(dealt.max() + 1)]
