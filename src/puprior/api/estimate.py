"""What ``estimate_prior`` returns: the answer, and what can be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from puprior.api.audit import Audit, AuditPlan, plan
from puprior.base import priors
from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.checks import check_count, check_fraction
from puprior.base.errors import InputError
from puprior.base.files import write_text
from puprior.data.frames import read_column
from puprior.prior.registry import find_method
from puprior.prior.types import Finding, Sample
from puprior.report.wording import plain_answer
from puprior.review.checked import learn_from_checks
from puprior.review.outlook import Outlook
from puprior.review.reasons import main_reasons
from puprior.review.scenarios import COUNT, Basis
from puprior.review.segments import by_segment
from puprior.scoring.calibration import Calibration, calibrate
from puprior.scoring.scorer import Scorer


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
    n_checked, n_found
        The unlabeled rows whose class is known from checks, and the positives among them.
    audit
        If the answer comes from an audit: its size, and whether it ``contradicted`` the first one.
    n_groups
        The numbers of groups among the labeled and among the unlabeled rows, named or found as
        copies; None if every row stands alone.
    method, labeled, n_labeled, n_unlabeled
        What it was computed from. ``labeled`` is True for the labeled rows. The estimate also keeps
        a reference to the features, for the ranking and the report.
    """

    method: str
    n_labeled: int
    n_unlabeled: int
    labeled: Mask | None = None
    auc_pu: float | None = None
    level: float = 0.9
    n_groups: tuple[int, int] | None = None
    audit: Audit | None = None
    _scorer: Scorer | None = None
    # Once rows are checked: the estimate without them, and the outlook with them.
    _first: "Estimate | None" = None
    _learned: Outlook | None = None

    @property
    def n_checked(self) -> int:
        return int((~np.isnan(self._learned.outcomes)).sum()) if self._learned else 0

    @property
    def n_found(self) -> int:
        return int(np.nansum(self._learned.outcomes)) if self._learned else 0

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
        were unlabeled, and a checked row its outcome.
        """
        values, index = self._probabilities.copy(), self._fitted.data.index
        return values if index is None else pd.Series(values, index, name="probability")

    def ranking(self) -> pd.DataFrame:
        """All rows, likeliest first, with their ``rank``, ``probability`` and ``labeled``.

        The index is that of ``X``, or else each row's position. The rows to check are those for
        which ``labeled`` is False. Checked rows come last, and a column ``checked`` marks them.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> est.ranking().columns.tolist()
        ['rank', 'probability', 'labeled']
        """
        order = self._order
        columns = {
            "rank": np.arange(len(order)) + 1,
            "probability": self._probabilities[order],
            "labeled": self._fitted.data.labeled[order],
            **({"checked": ~np.isnan(self._learned.outcomes[order])} if self._learned else {}),
        }
        return pd.DataFrame(columns, self._names(order))

    def finds(self, top: Sequence[int] | int | None = None) -> pd.DataFrame:
        """What to expect from checking the top of the list, with ranges at ``level``.

        Parameters
        ----------
        top : int or sequence of int, optional
            Numbers of rows. By default, round ones up to where nearly all positives are found.

        Returns
        -------
        DataFrame
            On those numbers: ``finds`` from ``lower`` to ``upper``, and the same three as shares of
            the rows: ``hit_rate``, ``hit_rate_lower`` and ``hit_rate_upper``.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> round(est.finds(10).loc[10, "finds"])
        10
        """
        outlook = self._outlook
        asked = outlook.round_lengths() if top is None else np.atleast_1d(top).tolist()
        lengths = np.unique([min(check_count(k, "top"), len(outlook.to_check)) for k in asked])
        lengths = lengths[lengths > 0].astype(int)
        counts = dict(zip(("finds", "lower", "upper"), outlook.finds(lengths), strict=True))
        rates = zip(("hit_rate", "hit_rate_lower", "hit_rate_upper"), counts.values(), strict=True)
        return pd.DataFrame(
            counts | {k: v / lengths for k, v in rates}, pd.Index(lengths, name="top")
        )

    def select(self, fdr: float = 0.1) -> Ints:
        """The positions of the best unchecked rows; a share ``fdr`` at most should be false.

        Without checks, the promise rests on what the interval does: that labels are random, and
        that no large group of negatives matches the positives. Checks of the top rows, or an audit,
        test both. The list is empty if not even the top rows are that sure.

        Parameters
        ----------
        fdr : float
            The false discovery rate, kept on average and not in every list.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> print(y[est.select(fdr=0.2)].mean() > 0.8)
        True
        """
        return self._outlook.select(check_fraction(fdr, "fdr"))

    def by(self, column: Any) -> pd.DataFrame:
        """The share and number of hidden positives in each segment. They add up to the total.

        Parameters
        ----------
        column : column name or array of shape (n_rows,)
            Each value is a segment. Dates go by month, and measurements in fifths.

        Returns
        -------
        DataFrame
            On the segments: ``alpha`` from ``lower`` to ``upper``, ``hidden_positives`` and
            ``n_unlabeled``.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> est.by(X[:, 0] > 0).index.tolist()
        [False, True]
        """
        data = self._fitted.data
        like = data.labeled if data.index is None else pd.Series(data.labeled, data.index)
        values = read_column(column, data.table if isinstance(column, str) else like, "column")[0]
        audited = np.concatenate([each.rows for each in self.audit.rounds]) if self.audit else None
        return by_segment(self._outlook, values, self.weights, audited)

    def reasons(self, top: int = 20) -> pd.Series:
        """Up to three columns or words that most raise each of the top unchecked rows' probability.

        Parameters
        ----------
        top : int
            How many rows. They are indexed as in :meth:`ranking`.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> "is high" in est.reasons(5).iloc[0]
        True
        """
        rows = self._outlook.to_check[: check_count(top, "top")]
        found = main_reasons(self._fitted, self._outlook.best(self._scores), rows)
        return pd.Series(found, self._names(rows), str, "reasons")

    def plan_audit(
        self, size: int = 100, random_state: Any = 0, *, width: float | None = None
    ) -> AuditPlan:
        """Draw rows to check, for an answer that holds under any bias and any overlap.

        Parameters
        ----------
        size : int
            How many rows.
        random_state : int, NumPy generator or None
            The same integer draws the same rows.
        width : float, optional
            In place of ``size``: as many rows as an interval of this width should take.

        Returns
        -------
        AuditPlan
            Check its ``rows``, and pass the outcomes to its ``estimate``.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> len(est.plan_audit(50).rows)
        50
        """
        return plan(self, size, width, random_state)

    def report(
        self,
        path: str | PathLike[str] = "report.html",
        *,
        title: str = "Your data",
        comparison: Sequence["Estimate"] = (),
        by: Any = None,
        fdr: float | None = None,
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
        by, fdr : optional
            Also show the segments of :meth:`by`, and the short list of :meth:`select`.

        Examples
        --------
        >>> puprior.estimate_prior(X, s).report("report.html").name
        'report.html'
        """
        # Imported here because nothing else needs Matplotlib.
        from puprior.report.html import render_report

        segments = [] if by is None else [self.by(by)]
        write_text(path, render_report(self, title, comparison, segments, self.reasons(), fdr))
        return Path(path)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the arrays, as plain values ready for JSON.

        Examples
        --------
        >>> puprior.estimate_prior(X, s).to_dict()["method"]
        'auto'
        """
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
            "n_checked": self.n_checked,
            "n_found": self.n_found,
            "audit": self.audit and self.audit.to_dict(),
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
    def _best(self) -> Calibration:
        labeled = self._fitted.data.labeled
        return calibrate(self._scores, labeled, self.alpha, self.purity, self.weights)

    @cached_property
    def _probabilities(self) -> Floats:
        return self._learned.probabilities if self._learned else self._best(self._scores)

    @cached_property
    def _order(self) -> Ints:
        checked = [~np.isnan(self._learned.outcomes)] if self._learned else []
        return np.lexsort((-self._scores, -self._probabilities, *checked))

    @cached_property
    def _basis(self) -> Basis:
        """A method without an interval borrows the default's, stretched to hold its own answer."""
        scorer, finding = self._fitted, self
        if self.interval is None:
            sample = Sample(
                self._scores, scorer.data.labeled, level=self.level, groups=scorer.groups
            )
            ends = [self.alpha, *(find_method("auto").load()(sample).interval or ())]
            finding = replace(self, interval=(min(ends), max(ends)))
        return Basis(self._scores, scorer.data.labeled, finding, self.level)

    @cached_property
    def _outlook(self) -> Outlook:
        if self._learned:
            return self._learned
        scorer, nothing = self._fitted, np.full(len(self._scores), np.nan)
        curves = self._basis.draw(COUNT, np.random.default_rng(scorer.seed))[1]
        labeled = scorer.data.labeled
        return Outlook(
            self._scores, labeled, nothing, self._best, curves, self.level, scorer.groups
        )

    def _with_checks(self, outcomes: Floats) -> "Estimate":
        found, outlook = learn_from_checks(
            self._basis, outcomes, self._fitted.groups, self._fitted.seed
        )
        ends = {name: getattr(found, name) for name in ("alpha", "interval", "upper_bound")}
        return replace(self, **ends, _first=self, _learned=outlook)

    def _names(self, rows: Ints) -> pd.Index | Ints:
        index = self._fitted.data.index
        return rows if index is None else index[rows]
