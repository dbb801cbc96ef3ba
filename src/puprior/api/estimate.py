"""What ``estimate_prior`` returns: the answer, and what can be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from puprior.base import priors
from puprior.base.arrays import Floats, Mask
from puprior.base.errors import InputError
from puprior.base.files import write_text
from puprior.classifiers.calibration import calibrate
from puprior.estimators.types import Finding
from puprior.report.wording import plain_answer
from puprior.transforms.scorer import Scorer


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Estimate(Finding):
    """The share of positives among the unlabeled rows, how sure it is, and which rows they are.

    It prints as the command's plain answer.

    Attributes
    ----------
    alpha
        Share of positives among the unlabeled rows.
    interval, upper_bound
        For ``alpha``, at coverage ``level``; None if the method has none.
    purity
        Share of true positives among the labeled rows: 1 unless estimated with ``noisy=True``.
    scores, auc_pu
        Every row's out-of-sample score, and its AUC for labeled against unlabeled rows; None if
        the method reads no score.
    curve
        The distance curve, or None.
    warnings
        Reasons to doubt the answer, each with what to do.
    bias_check
        What the test of random labeling found, with its ``columns``, corrected ``alpha`` and
        ``description``. None if it found nothing, which does not show that labels are random.
    bias, weights
        The bias that this answer allows for, and each row's weight under it: a ``sample_weight``
        for :class:`PUExtraTrees`. None unless ``bias=`` was passed and gave a correction.
    n_groups
        The numbers of groups among the labeled and among the unlabeled rows, named or found as
        copies; None if every row stands alone.
    method, labeled, n_labeled, n_unlabeled
        What it was computed from. ``labeled`` is True for the labeled rows.
    """

    method: str
    n_labeled: int
    n_unlabeled: int
    labeled: Mask | None = None
    auc_pu: float | None = None
    level: float = 0.9
    n_groups: tuple[int, int] | None = None
    _scorer: Scorer | None = None

    @property
    def pooled_prior(self) -> float:
        """Share of positives among all rows, labeled and unlabeled."""
        return priors.pooled_prior(self.alpha, self.n_labeled, self.n_unlabeled, self.purity)

    @property
    def label_frequency(self) -> float:
        """Share of all positives that are labeled."""
        return priors.label_frequency(self.alpha, self.n_labeled, self.n_unlabeled, self.purity)

    @property
    def columns(self) -> pd.DataFrame:
        """How each column of a table was read: its ``kind``, and a ``note``."""
        treatments = self._fitted.data.treatments
        return pd.DataFrame(treatments, columns=["name", "kind", "note"]).set_index("name")

    @property
    def probabilities(self) -> Floats | pd.Series:
        """Each row's probability of being positive; a Series on the index of ``X`` if it has one.

        Those of the unlabeled rows average ``alpha``. A labeled row gets what it would get if it
        were unlabeled.
        """
        values, index = self._probabilities.copy(), self._fitted.data.index
        return values if index is None else pd.Series(values, index, name="probability")

    def ranking(self) -> pd.DataFrame:
        """All rows, likeliest first, with their ``rank``, ``probability`` and ``labeled``.

        The index is that of ``X``, or else each row's position. The rows to check are those for
        which ``labeled`` is False.
        """
        data, order = self._fitted.data, np.lexsort((-self._scores, -self._probabilities))
        columns = {
            "rank": np.arange(len(order)) + 1,
            "probability": self._probabilities[order],
            "labeled": data.labeled[order],
        }
        return pd.DataFrame(columns, order if data.index is None else data.index[order])

    def report(
        self,
        path: str | PathLike[str] = "report.html",
        *,
        title: str = "Your data",
        comparison: Sequence["Estimate"] = (),
    ) -> Path:
        """Write one HTML page that explains the answer, and return its path.

        Parameters
        ----------
        path : str or path
            The file to write. Missing folders are made.
        title : str
            What to call the data on the page.
        comparison : sequence of Estimate
            Other methods' answers on the same rows, to show beside this one.
        """
        # Imported here because nothing else needs Matplotlib.
        from puprior.report.html import render_report

        scored = replace(self, scores=self._scores)
        data = replace(self._fitted.data, groups=self._fitted.groups)
        write_text(path, render_report(scored, data, self._probabilities, title, comparison))
        return Path(path)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the arrays, as plain values ready for JSON."""
        return {
            "method": self.method,
            "alpha": self.alpha,
            "interval": self.interval and list(self.interval),
            "upper_bound": self.upper_bound,
            "level": self.level,
            "pooled_prior": self.pooled_prior,
            "label_frequency": self.label_frequency,
            "purity": self.purity,
            "auc_pu": self.auc_pu,
            "n_labeled": self.n_labeled,
            "n_unlabeled": self.n_unlabeled,
            "n_groups": self.n_groups and list(self.n_groups),
            "bias": self.bias and self.bias.to_dict(),
            "bias_check": self.bias_check and self.bias_check.to_dict(),
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return "\n".join([plain_answer(self), *(f"Warning: {each}" for each in self.warnings)])

    @property
    def _fitted(self) -> Scorer:
        if self._scorer is None:
            raise InputError(
                "This estimate holds no features or scores to tell the rows apart by. "
                "Pass those to estimate_prior, in place of distances."
            )
        return self._scorer

    @property
    def _scores(self) -> Floats:
        """The method's scores; for a method that reads none, those of the default models."""
        return self._fitted.scores if self.scores is None else self.scores

    @cached_property
    def _probabilities(self) -> Floats:
        labeled = self._fitted.data.labeled
        return calibrate(self._scores, labeled, self.alpha, self.purity, self.weights)(self._scores)
