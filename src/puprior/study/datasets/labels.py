"""The label rule: which rows are kept, and which of them are positive."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.arrays import Mask
from puprior.base.errors import InputError
from puprior.study.datasets.catalogue import Recipe

_ONLY_POSITIVES = "If only positives are known, put the file under `own` in the config instead."
_SAYS_UNLABELED = {"", "?", "u", "unknown", "unlabeled", "unlabelled", "unchecked"}
_MARKS_KNOWN = r"(?i)(is[ _]?)?(known|label+ed|confirmed|reported|observed)([ _].*)?|s|pu[ _].*"


def apply_rule(raw: Any, recipe: Recipe) -> tuple[Mask, Mask]:
    """Masks of the rows to keep and of the positive rows, both over all rows."""
    labels = pd.Series(raw)
    if (missing := labels.isna().to_numpy()).any():
        raise InputError(
            f"{missing.sum():,} rows have no label, the first being row {missing.argmax() + 1}. "
            f"Remove them, or check `label`. {_ONLY_POSITIVES}"
        )
    if isinstance(recipe.positive, dict):
        positive = _beyond_mean(labels, recipe.positive)
    else:
        positive = _among(labels, recipe.positive)
        if recipe.negative is None:
            _check_spellings(labels[positive].unique(), labels[~positive].unique())
            _check_complete(labels.name or recipe.label, labels[~positive].unique())
    negative = ~positive if recipe.negative is None else _among(labels, recipe.negative) & ~positive
    if not (positive.any() and negative.any()):
        seen = ", ".join(repr(_spelling(label)) for label in labels.unique()[:10])
        raise InputError(
            f"The rule leaves no {'negative' if positive.any() else 'positive'} row. "
            f"Check `label` and `positive`: the labels include {seen}."
        )
    return positive | negative, positive


def _beyond_mean(labels: pd.Series, rule: dict[str, float]) -> Mask:
    if not pd.api.types.is_numeric_dtype(labels):
        raise InputError(f"The rule {rule} needs a numeric label. Check `label` and `options`.")
    ((side, margin),) = rule.items()
    excess = labels - labels.mean() if side == "above_mean" else labels.mean() - labels
    return (excess > margin * labels.std()).to_numpy()


def _among(labels: pd.Series, wanted: list[Any]) -> Mask:
    """Which labels equal a wanted value, or match it as a shell-style pattern."""
    codes, levels = pd.factorize(labels)
    patterns = [_spelling(value) for value in wanted]
    hits = [
        level in patterns or any(fnmatchcase(level, pattern) for pattern in patterns)
        for level in map(_spelling, levels)
    ]
    return np.array(hits, dtype=bool)[codes]


def _check_complete(column: str | int, others: Any) -> None:
    """Refuse labels that seem to mark only the known positives: errors need the true classes."""
    unlabeled = _SAYS_UNLABELED.intersection(_spelling(label).casefold() for label in others)
    if unlabeled or re.fullmatch(_MARKS_KNOWN, str(column)):
        sign = f"value {unlabeled.pop()!r}" if unlabeled else f"column {column!r}"
        raise InputError(
            f"The label's {sign} suggests unlabeled rows, but every row needs its true class. "
            f"{_ONLY_POSITIVES} If the others are true negatives, list them under `negative`."
        )


def _check_spellings(positives: Any, negatives: Any) -> None:
    """Refuse a negative label that differs from a positive one only in case or a final dot."""
    taken = {_spelling(label).casefold().rstrip("."): label for label in positives}
    for label in negatives:
        if twin := taken.get(_spelling(label).casefold().rstrip(".")):
            raise InputError(
                f"The label {twin!r} is positive, but {label!r} is not. "
                "Add it to `positive`, or list the `negative` labels."
            )


def _spelling(label: Any) -> str:
    """The label as text, such that 1, 1.0 and "1 " are equal."""
    text = str(label).strip()
    with suppress(ValueError):
        if float(text).is_integer():
            return str(int(float(text)))
    return text
