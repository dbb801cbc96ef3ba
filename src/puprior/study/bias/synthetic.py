"""The synthetic test of Kumar and Lambert (arXiv:2303.08269), on which PULSNAR was published."""

import numpy as np
from sklearn.datasets import make_classification

from puprior.study.bias.labelings import Problem

COLUMNS, SUBTYPES, SEPARATION = 50, 5, 0.3
LABELED, UNLABELED = 400, 6000
"""Labeled rows of each subtype, and unlabeled rows in all."""


def subtype_mixture(alpha: float, rng: np.random.Generator) -> Problem:
    """Five kinds of positives, in equal numbers if labeled and as 1:2:4:8:16 if not."""
    shares = 2 ** np.arange(SUBTYPES) / (2**SUBTYPES - 1)
    hidden = np.round(alpha * UNLABELED * shares).astype(int)
    X, classes = make_classification(
        (SUBTYPES + 1) * (LABELED + UNLABELED),
        COLUMNS,
        n_informative=COLUMNS,
        n_redundant=0,
        n_classes=SUBTYPES + 1,
        n_clusters_per_class=1,
        flip_y=0,
        class_sep=SEPARATION,
        random_state=int(rng.integers(2**31)),
    )
    members = [np.flatnonzero(classes == k) for k in range(SUBTYPES + 1)]
    known = np.concatenate([rows[:LABELED] for rows in members[1:]])
    counts = UNLABELED - hidden.sum(), *hidden
    unknown = [rows[LABELED : LABELED + n] for rows, n in zip(members, counts, strict=True)]
    rows = rng.permutation(np.concatenate([known, *unknown]))
    return Problem(X[rows], np.isin(rows, known), classes[rows] > 0, None)
