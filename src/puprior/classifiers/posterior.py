"""Calibrated probabilities of being positive, for the rows at hand and for new ones."""

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.classifiers.calibration import calibrate


def posterior_from_scores(
    scores: Floats, labeled: Mask, alpha: float, purity: float = 1.0
) -> Floats:
    """Pr(y=1 | x) of each row from its out-of-sample score, as if the row were unlabeled."""
    return calibrate(scores, labeled, alpha, purity)(scores)


def out_of_sample_scores(X: Matrix, labeled: Mask, seed: int, n_jobs: int) -> Floats:
    """The scores that the default estimator of the prior uses."""
    from puprior.transforms.stack import stacked_scores

    return stacked_scores(X, labeled, seed, n_jobs)
