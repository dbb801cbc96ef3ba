"""Several scores joined into one, with weights that the checks decide.

Rows that were picked by their features are still a fair sample given those features. So a model of
the checked rows alone is free of the labels' bias.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Mask
from puprior.scoring.stack.link import softplus

# Normal priors, on the scale of log-odds. Chosen on the everyday tables.
BIAS_SPREAD, WEIGHT_SPREAD = 5.0, 0.15
BLOCK_BONUS, BLOCK_SPREAD = 0.5, 1.5
"""A block starts ahead, since a rule would have left all of its positives to be found."""
LEAST_KEPT = 0.25
"""A score keeps this share of its expected weight, so that unlucky checks cannot undo the order."""


def fit_blend(lines: Floats, positive: Mask, expected: Floats) -> Floats:
    """A weight for each line, by logistic regression on the checked rows.

    The first lines are scores, whose weights are drawn towards ``expected``. Each further one marks
    the rows of a block.
    """
    priors = [
        (0, BIAS_SPREAD, None),
        *((weight, WEIGHT_SPREAD, LEAST_KEPT * weight) for weight in expected),
        *[(BLOCK_BONUS, BLOCK_SPREAD, None)] * (len(lines) - len(expected)),
    ]
    means, spreads, floors = map(np.array, zip(*priors, strict=True))
    lines = np.vstack([np.ones(len(positive)), lines])

    def objective(theta: Floats) -> tuple[float, Floats]:
        logits, away = theta @ lines, (theta - means) / spreads
        loss = softplus(logits).sum() - logits @ positive + away @ away / 2
        return loss, lines @ (expit(logits) - positive) + away / spreads

    bounds = [(floor, None) for floor in floors]
    return minimize(objective, means, jac=True, bounds=bounds, method="L-BFGS-B").x[1:]
