"""Scores that learn from checked rows.

The models learn from the positives, known or found, against the checked negatives and, more weakly,
the unchecked rows. They are kept blind to the data's blocks, where labels may be scarce only since
a rule passed those rows by. The checks then decide how to blend the models with the first scores,
and how high to rank each block.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats
from puprior.base.parallel import thread_map
from puprior.base.sampling import subsample
from puprior.base.seeds import derive_seed
from puprior.base.stored import row_slices
from puprior.data.object import Data
from puprior.scoring.learning.blend import fit_blend
from puprior.scoring.learning.features import fit_reader
from puprior.scoring.learning.lessons import MAX_UNCHECKED, Lessons
from puprior.scoring.learning.models import fit_forest, fit_linear

# Chosen on the everyday tables and the screening sets.
FOR_TABLES, FOR_WORDS = {fit_linear: 0.4, fit_forest: 0.6}, {fit_linear: 1.0}
"""The models, and their weights before any check."""
FIRST_WEIGHT, ENOUGH_KNOWN = 0.25, 50
"""The first scores have this weight before any check, or less if fewer positives were known."""


def learned_scores(data: Data, first: Floats, outcomes: Floats, seed: int, n_jobs: int) -> Floats:
    """Every row's score, from the ``first`` scores and the checks. Higher is more positive.

    ``outcomes`` is 1 or 0 for the checked rows, and NaN for all others. ``first`` may be constant
    if there are no first scores. A positive or a checked row is scored by models that were fitted
    without it and its group, unless no positive or no other row would be left.
    """
    trust = min(data.labeled.sum() / ENOUGH_KNOWN, 1) ** 2 * (np.ptp(first) > 0)
    if data.X is None or (trust == 1 and not data.blocks and np.isnan(outcomes).all()):
        return first
    n_rows, rng = len(first), np.random.default_rng(derive_seed(seed, "learning"))
    blocks = np.array([block.rows for block in data.blocks or ()], bool).reshape(-1, n_rows).T
    # One BLAS thread: sums, and so results, must not depend on the machine's cores.
    with threadpool_limits(1):
        # Rows in the SVD get larger topics, so choosing them by their answers would leak those.
        blind = subsample(np.arange(n_rows), MAX_UNCHECKED, rng)
        read = fit_reader(data, data.X[blind], derive_seed(seed, "topics"))
        lessons = Lessons.draw(data, outcomes, blocks, rng)
        features = read(data.X[lessons.rows])
        models = FOR_TABLES if features.has_ranks else FOR_WORDS
        fits = [fit(features, lessons, rng, n_jobs) for fit in models]
        held_out, shares = np.array([fit.held_out for fit in fits]), np.array([*models.values()])

        # The first scores may have any scale, so they are given the models' own, rank for rank.
        rescaled = np.interp(first, np.sort(first[lessons.rows]), np.sort(shares @ held_out))
        # They have learned to pass the blocks by, so with blocks they must earn their weight.
        own = 0 if data.blocks else FIRST_WEIGHT * trust
        lines = np.vstack([held_out, rescaled[lessons.rows], blocks[lessons.rows].T])
        checked, expected = lessons.checked, np.r_[(1 - own) * shares, own]
        weights = fit_blend(lines[:, checked], lessons.positive[checked], expected)

        def score(rows: slice) -> Floats:
            part = read(data.X[rows])
            predicted = [fit.predict(part) for fit in fits]
            return weights @ np.vstack([*predicted, rescaled[rows], blocks[rows].T])

        scores = np.empty(n_rows)
        if len(lessons.rows) < n_rows:
            scores = np.concatenate(thread_map(score, row_slices(data.X), n_jobs))
        scores[lessons.rows] = weights @ lines
    return scores
