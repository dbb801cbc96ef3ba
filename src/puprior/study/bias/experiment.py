"""The problems of the study of bias, and each method's answer to one."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from puprior.base.errors import NotApplicable
from puprior.data.ledger import Ledger
from puprior.inputs import read_data, with_bias
from puprior.pipeline import assess, prepared
from puprior.prior.registry import REGISTRY
from puprior.prior.settings import Settings
from puprior.study.bias.labelings import BIASES, Problem, hide_labels
from puprior.study.bias.natural import READERS
from puprior.study.bias.synthetic import subtype_mixture
from puprior.study.datasets import Unavailable
from puprior.study.datasets.store import load_dataset
from puprior.study.planning.config import method_of

COLUMNS = [
    *("labels", "dataset", "repeat", "method", "truth"),
    *("alpha", "low", "high", "bound", "warned_of_bias", "warned", "commit"),
]


def problems(
    source: str, files: Sequence[str], settings: Sequence[float], seed: int
) -> Iterator[tuple[str, str, Problem]]:
    """The kind of labeling, a name and the problem. ``settings`` are priors or strengths."""
    if source in READERS:
        yield from ((source, *each) for each in READERS[source](Path(files[0])))
    elif source == "synthetic":
        for alpha in settings:
            yield source, f"alpha {alpha}", subtype_mixture(alpha, np.random.default_rng(seed))
    else:
        try:
            X, y, *_ = load_dataset(files[0])
        except Unavailable as reason:
            logging.getLogger("puprior").warning("%s", reason)
            return
        yield from ((labels, source, each) for labels, each in labelings(X, y, settings, seed))


def labelings(
    X: Any, y: Any, strengths: Sequence[float], seed: int
) -> Iterator[tuple[str, Problem]]:
    """The same rows with random labels, and with each kind of bias that they allow."""
    plain = hide_labels(X, y, "random", np.random.default_rng(seed))
    yield "random", plain
    for kind in BIASES[plain.column is None :]:
        for strength in strengths:
            problem = hide_labels(X, y, kind, np.random.default_rng(seed), strength)
            # Under the other kinds, there is no column that a user could name.
            named = problem.column if kind == "column" else None
            yield f"{kind}, {strength:g}-fold", problem._replace(column=named)


def answers(
    problem: Problem, methods: Sequence[str], seed: int, random_labels: bool = False
) -> Iterator[dict[str, Any]]:
    """Each method's answer. ``auto_named`` and SAR-EM are told the column, if there is one."""
    data, ranking = read_data(problem.X, problem.labeled), None
    biases = {"auto_named": problem.column, "auto_search": "auto", "sar_em": problem.column}
    for name in methods:
        if name == "auto_named" and problem.column is None:
            continue
        method = REGISTRY[method_of(name)]
        settings = Settings(method, seed=seed, random_labels=random_labels)
        try:
            rows = prepared(with_bias(data, biases.get(name), problem.X), settings)
            result = assess(rows, Ledger(), ranking if rows.X is data.X else None, settings)
        except NotApplicable as reason:
            logging.getLogger("puprior").warning("%s: %s", name, reason)
            continue
        # The next method can use the fitted scores again, unless the features were mended.
        found, ranking = result.share, (rows.X is data.X and result.ranked) or ranking
        low, high = found.interval or (np.nan, np.nan)
        yield {
            "method": name,
            "truth": problem.alpha,
            "alpha": found.alpha,
            "low": low,
            "high": high,
            "bound": np.nan if found.upper_bound is None else found.upper_bound,
            "warned_of_bias": found.bias_check is not None,
            "warned": bool(found.warnings),
        }
