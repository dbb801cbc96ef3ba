"""What the answers in a ledger say of each row, and what is amiss with them."""

from collections.abc import Iterator

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.errors import Doubt
from puprior.data.ledger import Ledger, Pile
from puprior.data.object import Data

SHOWN_CONFLICTS = 10


def copies_in(data: Data, ledger: Ledger) -> Ints:
    """For each row, the first of the rows that one answer covers. Only a review joins any."""
    return data.first_copies if ledger.reviews else np.arange(len(data.labeled))


def settled_outcomes(data: Data, ledger: Ledger) -> Floats:
    """1 or 0 for each unlabeled row whose class is known from checks, and NaN for all others."""
    n_rows, copies = len(data.labeled), copies_in(data, ledger)
    yes, no = (ledger.answered(n_rows, outcome) for outcome in (1, 0))
    # A row without an answer of its own takes those of its duplicates.
    yes, no = (
        np.where(yes | no, own, np.bincount(copies, own, n_rows)[copies] > 0) for own in (yes, no)
    )
    return np.where((yes == no) | data.labeled, np.nan, yes)


def ledger_doubts(data: Data, ledger: Ledger) -> Iterator[Doubt]:
    n_rows, planned = len(data.labeled), [each for each in ledger.rounds if each.n_lines]
    if len(rows := np.flatnonzero(ledger.answered(n_rows, 1) & ledger.answered(n_rows, 0))):
        yield _conflicts(ledger, rows)
    lost = dict.fromkeys(range(1, ledger.next_number), "all")
    lost |= {each.number: str(each.n_lines - len(each.rows)) for each in planned}
    if ledger.reviews and (lost := {n: lines for n, lines in lost.items() if lines != "0"}):
        where = ", ".join(f"{lines} of round {number}" for number, lines in lost.items())
        message = (
            f"Lines of the sheets are missing: {where}. Their rows count as unchecked, and the "
            "bound is higher for it. Put them back, if need be in a file of their own."
        )
        yield Doubt("lines_missing", message, {"rounds": [*lost]})
    now = Pile.of(data.labeled)
    if then := next((each.pile for each in planned if each.pile not in (None, now)), None):
        yield _changed(then, now)


def _conflicts(ledger: Ledger, rows: Ints) -> Doubt:
    def answers(row: int) -> str:
        return " and ".join(
            f"{each.outcomes[at]:.0f} in "
            + (each.sources[at] if each.sources else f"the given checks of position {row}")
            for each in ledger.rounds
            for at in np.flatnonzero((each.rows == row) & ~np.isnan(each.outcomes)).tolist()
        )

    shown = "; ".join(map(answers, rows[:SHOWN_CONFLICTS]))
    more = f"; and {len(rows) - SHOWN_CONFLICTS:,} more" * (len(rows) > SHOWN_CONFLICTS)
    message = (
        f"Answers disagree: {shown}{more}. Such a row counts as undecided. Correct or empty the "
        "cell that is wrong."
    )
    return Doubt("conflicts", message, {"rows": rows.tolist()})


def _changed(then: Pile, now: Pile) -> Doubt:
    added = now.n_rows - then.n_rows
    message = (
        f"The data had {then.n_unlabeled:,} unlabeled rows and {then.n_known:,} known positives "
        f"when checking began. The answers still count, and all figures refer to today's "
        f"{now.n_unlabeled:,} and {now.n_known:,}."
    ) + bool(added) * (
        f" Earlier draws say nothing of the {added:,} new rows, so ranges that rest on them allow "
        "for any share there, and take it that no row was removed. New draws narrow them."
    )
    return Doubt("pile_changed", message, {"then": then._asdict(), "now": now._asdict()})
