"""Synthetic PU data with a known answer."""

import numpy as np
import pandas as pd

from puprior import Estimate
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.prior.registry import REGISTRY
from puprior.prior.settings import Settings
from puprior.prior.share import Share
from puprior.scoring.ranking import Ranking


def gaussians(alpha=0.3, n_labeled=300, n_unlabeled=1000, d=2, shift=4.0, seed=0):
    """Return X, s, y: negatives N(0, I), positives N(shift, I), exactly ``alpha`` of U positive."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(n_labeled + n_unlabeled)
    s = (rows < n_labeled).astype(int)
    y = (rows < n_labeled + round(alpha * n_unlabeled)).astype(int)
    return rng.normal(size=(len(s), d)) + shift * y[:, None], s, y


def biased(kind="amount", n=4000, seed=0, shift=4.0):
    """Return a table, s, y. Labeling follows ``kind``, a column that says nothing of the class."""
    rng = np.random.default_rng(seed)
    y, place = rng.random(n) < 0.3, rng.random((3, n))
    table = pd.DataFrame(rng.normal(size=(n, 2)) + shift * y[:, None], columns=["x", "z"]).assign(
        amount=np.exp(3 + 5 * place[0]).round(2),
        opened=pd.Timestamp("2020-01-01") + pd.to_timedelta((300 * place[1]).astype(int), "D"),
        town=np.array(["Bonn", "Graz", "Lyon"])[(3 * place[2]).astype(int)],
    )
    rates = {
        "random": 0.3,
        "amount": 0.06 * 12 ** place[0],
        "opened": 0.06 * 12 ** (1 - place[1]),
        "town": np.where(table.town == "Graz", 0.6, 0.1),
        "amount town": 0.15 * 5 ** place[0] * np.where(table.town == "Graz", 1, 0.25),
        "large amounts only": 0.5 * (place[0] > 0.5),
    }
    return table, y & (rng.random(n) < rates[kind]), y


def stated(labeled, scores=None, method="auto", X=None, encoder=None, **share):
    """An estimate whose share is stated, not computed."""
    data, ranking = (
        Data(X, labeled, encoder=encoder),
        None if scores is None else Ranking.of(scores),
    )
    return Estimate(data, Ledger(), ranking, Share(**share), Settings(REGISTRY[method]))
