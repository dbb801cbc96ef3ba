"""Rows that wait to be checked: what ``plan_audit`` and ``plan_review`` return."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Generic

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.base.errors import InputError
from puprior.data.columns.answers import read_answers
from puprior.data.frames import index_of
from puprior.data.ledger import Round
from puprior.pipeline import AnyResult, with_ledger


@dataclass(frozen=True, eq=False)
class Plan(Generic[AnyResult]):
    round: Round = field(repr=False)
    before: AnyResult = field(repr=False)

    @property
    def rows(self) -> Ints:
        """Their positions, in random order. Check them in that order, and hide their scores."""
        return self.round.rows

    def estimate(self, outcomes: Any) -> AnyResult:
        """The estimate with these checks. Its ``plan_review`` and ``plan_audit`` go on from here.

        Parameters
        ----------
        outcomes : array of shape (len(rows),)
            In the order of ``rows``: 1 for a positive, 0 for a negative, "unsure", or NaN if not
            checked.

        Examples
        --------
        >>> plan = puprior.estimate_prior(X, s).plan_audit(100)
        >>> round(plan.estimate(y[plan.rows]).alpha, 1)
        0.3
        """
        checked = with_ledger(self.before, self.before.ledger.appended(self._answered(outcomes)))
        checked.share.warn(stacklevel=2)
        return checked

    def save(self, path: str | PathLike[str], *, outcomes: Any = None) -> Path:
        """Write the command's sheet, for people to fill in and for ``Estimate.resume`` to read.

        Parameters
        ----------
        path : str or path
            A CSV file that does not exist yet. Missing folders are made.
        outcomes : array of shape (len(rows),), optional
            As for :meth:`estimate`, to write the sheet filled in.

        Examples
        --------
        >>> puprior.estimate_prior(X, s).plan_audit(100).save("sheet.csv").name
        'sheet.csv'
        """
        # Imported here so that an estimate of arrays does not wait for the writers of files.
        from puprior.files.sheet.rows import in_memory
        from puprior.files.sheet.writing import new_lines, write_sheet

        chosen = self.round if outcomes is None else self._answered(outcomes)
        write_sheet(Path(path), new_lines(in_memory(self.before.data, self.before.ranked), chosen))
        return Path(path)

    def _answered(self, outcomes: Any) -> Round:
        if np.shape(outcomes) != self.rows.shape:
            raise InputError(
                f"outcomes has shape {np.shape(outcomes)}. Pass one for each of the plan's "
                f"{len(self.rows):,} rows, in their order, with NaN for those not checked."
            )
        given, unsure = read_answers(pd.Series(self._in_order(outcomes), name="outcomes"))
        return self.round._replace(outcomes=given, unsure=self.rows[unsure])

    def _in_order(self, outcomes: Any) -> np.ndarray:
        """A Series whose index names just these rows is matched to them by that."""
        own, index = index_of(outcomes), self.before.data.index
        names = pd.Index(self.rows) if index is None else index[self.rows]
        is_named = own is not None and own.is_unique and names.is_unique and own.isin(names).all()
        if is_named and not own.equals(pd.RangeIndex(len(names))):  # type: ignore[union-attr]
            outcomes = outcomes.loc[names]
        return np.asarray(outcomes)


@dataclass(frozen=True, eq=False)
class AuditPlan(Plan[AnyResult]):
    """Rows to check, drawn at random so that their outcomes give the share of positives.

    Attributes
    ----------
    width
        How wide the interval will be if the estimate's probabilities are right.
    """

    width: float


@dataclass(frozen=True, eq=False)
class ReviewPlan(Plan[AnyResult]):
    """A round of a review: the likeliest rows, and any random draws that its proof needs."""
