"""What ``estimate_prior`` returns: the answer, and what can be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from puprior.api.plans import AuditPlan, ReviewPlan
from puprior.base.arrays import Floats, Ints
from puprior.base.association import auc_pu
from puprior.base.checks import check_count, check_fraction, check_seed
from puprior.base.errors import InputError
from puprior.base.files import write_text
from puprior.base.seeds import derive_seed
from puprior.data.frames import read_column
from puprior.data.ledger import Pile
from puprior.pipeline import Result, with_ledger
from puprior.prior.share import Audit, Bias
from puprior.report.answer import assumptions, checks_to_halve, headline, plain_answer
from puprior.review.audit import checks_for, draw_round, expected_widths
from puprior.review.reasons import main_reasons
from puprior.review.rounds import Progress
from puprior.review.segments import by_segment


@dataclass(frozen=True, eq=False, repr=False)
class Estimate(Result):
    """The share of positives among the unlabeled rows, how sure it is, and which rows they are.

    It prints as the command's plain answer, and keeps a reference to the features.
    """

    @property
    def alpha(self) -> float:
        """Share of positives among the unlabeled rows, if the labels are random."""
        return self.share.alpha

    @property
    def interval(self) -> tuple[float, float] | None:
        """For ``alpha``; None if the method has none. By default it allows for biased labels."""
        return self.share.interval

    @property
    def interval_if_random(self) -> tuple[float, float] | None:
        """What ``random_labels=True`` would give as ``interval``, on the same features."""
        return (self.share.if_random or self.share).interval

    @property
    def upper_bound(self) -> float | None:
        """For ``alpha``, however much the classes overlap; None if the method has none."""
        return self.share.upper_bound

    @property
    def level(self) -> float:
        """The coverage of the interval, the bound and every other range."""
        return self.share.level

    @property
    def purity(self) -> float:
        """Share of true positives among the labeled rows: 1 unless estimated with ``noisy``."""
        return self.share.purity

    @property
    def warnings(self) -> tuple[str, ...]:
        """Reasons to doubt the answer, each with what to do."""
        return self.share.warnings

    @property
    def method(self) -> str:
        """The name of the method."""
        return self.settings.method.name

    @property
    def curve(self) -> Floats | None:
        """The distance curve, if the method has one."""
        return self.share.curve

    @property
    def scores(self) -> Floats | None:
        """Every row's out-of-sample score before any check; None if the method reads none."""
        return self.ranked.scores if self.ranked else None

    @property
    def auc_pu(self) -> float | None:
        """The AUC of ``scores`` for labeled against unlabeled rows."""
        return auc_pu(self.ranked.scores, self.labeled) if self.ranked else None

    @property
    def bias(self) -> Bias | None:
        """The bias that this answer allows for, if ``bias=`` was passed and gave a correction."""
        return self.share.bias

    @property
    def weights(self) -> Floats | None:
        """Each row's weight, as given or under ``bias``: a ``sample_weight`` for the forest."""
        return self.ranked.weights if self.ranked else None

    @property
    def bias_check(self) -> Bias | None:
        """What the test of random labeling found. None does not show that labels are random."""
        return self.share.bias_check

    @property
    def audit(self) -> Audit | None:
        """If the answer comes from an audit: its size, and whether it contradicts the first."""
        return self.share.audit

    @property
    def columns(self) -> pd.DataFrame:
        """How each column of a table was read: its ``kind``, and a ``note``."""
        names = ["name", "kind", "note"]
        return pd.DataFrame(self.data.treatments, columns=names).set_index("name")

    @property
    def probabilities(self) -> Floats | pd.Series:
        """Each row's probability of being positive; a Series on the index of ``X`` if it has one.

        Those of the unlabeled rows average ``alpha``. A labeled row gets what it would get if it
        were unlabeled, and a checked row its outcome.
        """
        values, index = self.row_probabilities.copy(), self.data.index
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
        order = self.order
        columns = {
            "rank": np.arange(len(order)) + 1,
            "probability": self.row_probabilities[order],
            "labeled": self.data.labeled[order],
            **({"checked": ~np.isnan(self.outcomes[order])} if self.ledger else {}),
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
        forecast = self.forecast
        asked = forecast.round_lengths() if top is None else np.atleast_1d(top).tolist()
        lengths = np.unique([min(check_count(k, "top"), len(forecast.to_check)) for k in asked])
        lengths = lengths[lengths > 0].astype(int)
        counts = dict(zip(("finds", "lower", "upper"), forecast.finds(lengths), strict=True))
        rates = zip(("hit_rate", "hit_rate_lower", "hit_rate_upper"), counts.values(), strict=True)
        return pd.DataFrame(
            counts | {k: v / lengths for k, v in rates}, pd.Index(lengths, name="top")
        )

    def select(self, fdr: float = 0.1) -> Ints:
        """The positions of the best unchecked rows; a share ``fdr`` at most should be false.

        The promise rests on what the interval's lower end does. The list is empty if not even the
        top rows are that sure. Checks of the top rows, or an audit, can make them so.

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
        return self.forecast.select(check_fraction(fdr, "fdr"))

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
        data = self.data
        like = data.labeled if data.index is None else pd.Series(data.labeled, data.index)
        values = read_column(column, data.table if isinstance(column, str) else like, "column")[0]
        return by_segment(self.forecast, values, self.weights, self.ledger.audited_rows)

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
        rows = self.forecast.to_check[: check_count(top, "top")]
        probabilities = self.calibration(self.row_ranking.scores)
        found = main_reasons(self.data, probabilities, rows, self.settings.seed)
        return pd.Series(found, self._names(rows), str, "reasons")

    def plan_audit(
        self, size: int = 100, random_state: Any = 0, *, width: float | None = None
    ) -> AuditPlan[Self]:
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
        forecast, ledger, ranked = self.forecast, self.ledger, self.forecast.to_check
        if not len(ranked):
            raise InputError("Every unlabeled row has been checked, so there is nothing to audit.")
        if width is None:
            size = min(check_count(size, "size", least=2), len(ranked))
        else:
            size = checks_for(forecast, ledger, check_fraction(width, "width"))
        seed = derive_seed(check_seed(random_state), "audit", len(ledger.audits))
        rng = np.random.default_rng(seed)
        drawn = draw_round(ranked, size, self.n_found, rng)
        drawn = drawn._replace(number=ledger.next_number, pile=Pile.of(self.labeled))
        return AuditPlan(drawn, self, expected_widths(forecast, ledger)(size))

    def plan_review(
        self, size: int = 100, recall: float | None = None, random_state: Any = 0
    ) -> ReviewPlan[Self]:
        """Choose the next rows to check, to find the hidden positives.

        Parameters
        ----------
        size : int
            How many rows.
        recall : float, optional
            The share of all positives, known ones included, to prove that you have. Once finding
            stops paying, rows are then drawn at random. Without it, all are picked by rank.
        random_state : int, NumPy generator or None
            The same integer draws the same rows.

        Returns
        -------
        ReviewPlan
            Check its ``rows``, and pass the outcomes to its ``estimate``.

        Examples
        --------
        >>> plan = puprior.estimate_prior(X, s).plan_review(50, recall=0.9)
        >>> plan.estimate(y[plan.rows]).progress.n_checked
        50
        """
        size, review = check_count(size, "size"), self.review
        recall = None if recall is None else check_fraction(recall, "recall")
        if not review.offered.any():
            raise InputError("Every unlabeled row has been checked, so there is nothing to review.")
        seed = derive_seed(check_seed(random_state), "review", self.ledger.next_number)
        chosen = review.next_round(self.learned_scores, size, recall, np.random.default_rng(seed))
        return ReviewPlan(chosen, self)

    @cached_property
    def progress(self) -> Progress:
        """What the checks have found, how many positives are left at most, and whether to stop."""
        return self.review.progress(self.review.recall)

    def resume(self, path: str | PathLike[str]) -> Self:
        """This estimate with the answers of a filled sheet, or of a folder of them.

        Parameters
        ----------
        path : str or path
            The sheets may be those of ``plan.save`` or of the command, for audits or reviews.

        Examples
        --------
        >>> est = puprior.estimate_prior(X, s)
        >>> plan = est.plan_review(50)
        >>> _ = plan.save("review/round-1.csv", outcomes=y[plan.rows])
        >>> est.resume("review").progress.n_checked
        50
        """
        # Imported here so that an estimate of arrays does not wait for the readers of files.
        from puprior.files.sheet.reading import read_sheets
        from puprior.files.sheet.rows import in_memory

        rounds = read_sheets(Path(path), in_memory(self.data, self.ranked)).rounds
        resumed = with_ledger(self, self.ledger.with_sheets(rounds))
        resumed.share.warn(stacklevel=2)
        return resumed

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
        # Imported here because nothing else needs Jinja.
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
            "summary": headline(self),
            "interval": self.interval and list(self.interval),
            "rests_on": self.share.rests_on,
            "assumes": assumptions(self),
            "is_tight": self.share.is_tight,
            "checks_to_halve": checks_to_halve(self),
            "method": self.method,
            "alpha": self.alpha,
            "interval_if_random": self.interval_if_random and list(self.interval_if_random),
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
            "progress": self.progress.to_dict() if self.ledger.reviews else None,
            "bias": self.bias and self.bias.to_dict(),
            "bias_check": self.bias_check and self.bias_check.to_dict(),
            "warnings": list(self.warnings),
            "doubts": [{"code": code, **facts} for code, _, facts in self.share.doubts],
        }

    def __repr__(self) -> str:
        return "\n".join([plain_answer(self), *(f"Warning: {each}" for each in self.warnings)])

    def _names(self, rows: Ints) -> pd.Index | Ints:
        return rows if self.data.index is None else self.data.index[rows]
