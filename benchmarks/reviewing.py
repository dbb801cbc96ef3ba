"""What a review in rounds is measured on, and the two peers that it is measured against."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from puprior.base.arrays import Ints, Mask
from puprior.base.seeds import derive_seed
from puprior.study.bias.labelings import Problem
from puprior.study.datasets import Unavailable
from puprior.study.datasets.sources import mirror_folder

# These were fixed before any model was tried.
ROUNDS = 6
TEXT_BATCH, TEXT_RECALL = 0.02, 0.95
"""Papers are read in batches of this share of the rows, until this share of the hidden is found."""
FOREST_TREES, FOREST_LEAF, FOREST_FOLDS = 200, 3, 5
FIRST_NEGATIVES = 5
"""ASReview's model cannot start without a negative, so it is given these few for free."""

ASREVIEW_C, ASREVIEW_BALANCE, ASREVIEW_MAX_DF = 0.11, 9.8, 0.95
"""From the default model of ASReview 3."""


def screening_problems(seed: int, n_known: int) -> Iterator[tuple[str, Problem]]:
    """Each systematic review's name, and its papers with ``n_known`` included ones known."""
    mirror = mirror_folder()
    if mirror is None or not (paths := sorted((mirror / "screening").glob("*.csv.gz"))):
        raise Unavailable("The mirror has no screening/*.csv.gz.")
    for path in paths:
        name, papers = path.name.removesuffix(".csv.gz"), pd.read_csv(path)
        y, rng = (
            papers.pop("included").to_numpy(bool),
            np.random.default_rng(derive_seed(seed, name)),
        )
        known = rng.permutation(np.flatnonzero(y))[:n_known]
        yield name, Problem(papers, np.isin(np.arange(len(y)), known), y, None)


def round_size(problem: Problem) -> int:
    """The rows of a table that a round checks: a quarter of the hidden positives, or 20 to 100."""
    return int(np.clip(problem.y[~problem.labeled].sum() // 4, 20, 100))


def batch_size(problem: Problem) -> int:
    """The papers that one round reads."""
    return max(1, round(TEXT_BATCH * len(problem.y)))


def forest_finds(problem: Problem, n_checks: int, seed: int) -> int:
    """The positives among the unlabeled rows that a forest ranks first, if told every true class.

    It is cross-validated, so a row's own class plays no part in its rank.
    """
    forest = RandomForestClassifier(FOREST_TREES, min_samples_leaf=FOREST_LEAF, random_state=seed)
    folds = StratifiedKFold(FOREST_FOLDS, shuffle=True, random_state=seed)
    X, unlabeled = pd.get_dummies(problem.X).to_numpy(float), ~problem.labeled
    chances = cross_val_predict(forest, X, problem.y, cv=folds, method="predict_proba")[:, 1]
    return int(
        problem.y[unlabeled][np.argsort(-chances[unlabeled], kind="stable")[:n_checks]].sum()
    )


def asreview_order(problem: Problem, seed: int) -> Ints:
    """All unlabeled rows, in the order in which ASReview 3's default model has them read.

    It is refitted after each batch, where ASReview refits after each row. The negatives that it
    starts from come last, so they cost it nothing.
    """
    texts = problem.X["title"].fillna("") + " " + problem.X["abstract"].fillna("")
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=ASREVIEW_MAX_DF)
    X, y, read = words.fit_transform(texts), problem.y, problem.labeled.copy()
    given = np.random.default_rng(seed).choice(np.flatnonzero(~y), FIRST_NEGATIVES, replace=False)
    read[given], batches = True, []
    while len(unread := np.flatnonzero(~read)):
        answers = y[read]
        weights = np.where(answers, ASREVIEW_BALANCE / answers.sum(), 1 / (~answers).sum())
        model = LinearSVC(C=ASREVIEW_C, random_state=seed)
        scores = model.fit(X[read], answers, weights / weights.mean()).decision_function(X[unread])
        batches.append(unread[np.argsort(-scores, kind="stable")[: batch_size(problem)]])
        read[batches[-1]] = True
    return np.concatenate([*batches, given])


def share_read(problem: Problem, order: Ints) -> float:
    """The share of the unlabeled rows that are read, in this order, to reach ``TEXT_RECALL``."""
    unlabeled = problem.y[~problem.labeled]
    needed = np.ceil(TEXT_RECALL * unlabeled.sum())
    return float((problem.y[order].cumsum().searchsorted(needed) + 1) / len(unlabeled))


def hypergeometric_stops(read: Mask, unread: int, known: int, recall: float, risk: float) -> bool:
    """Callaghan and Müller-Hansen's test. ``read`` has the classes in the order of reading.

    It takes the last rows for a random sample, and tries every number of them, so it is no proof.
    """
    in_hand = known + read.sum()
    if (missed := int(in_hand / recall) + 1 - in_hand) > unread:
        return True
    hits = read[::-1].cumsum()
    # Of the windows with one number of hits, the longest gives the least chance.
    lengths = np.flatnonzero(np.r_[np.diff(hits), 1]) + 1
    hits = hits[lengths - 1]
    return bool(hypergeom.cdf(hits, unread + lengths, missed + hits, lengths).min() < risk)
