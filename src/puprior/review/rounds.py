"""A review: where it stands, and which rows it should check next."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.data.ledger import Draws, Ledger, Pile, Round
from puprior.data.object import Data
from puprior.review.answers import copies_in
from puprior.review.bound import Evidence
from puprior.review.course import Course, Goal, shortest_course
from puprior.review.tail import Tail

# Set by hand.
RICH = 0.25
"""No row is drawn while this share of the picks is positive, even if that would end sooner."""
WHILE_FINDING, WHILE_PROVING = 2, 4
"""A row is offered again until it has this many passes. A blank is one, and "unsure" is two."""


@dataclass(frozen=True)
class Progress:
    """Where the checks stand. The bounds hold at the estimate's ``level``, at every look together.

    Attributes
    ----------
    n_checked, found
        The unlabeled rows whose class is known from checks, and the positives among them.
    at_most_left
        Positives among the other unlabeled rows. Only random draws bring it below their number.
    recall_at_least
        (known + found) / (known + found + at_most_left).
    done
        Whether that has reached ``recall``, or no row is left to offer.
    recall
        What the latest round was to prove, or None.
    n_undecided
        Rows that were on a sheet and have no outcome: blank, unsure or disputed.
    checks_needed
        A forecast of the further checks until ``recall`` is proven, if there can be one.
    """

    n_checked: int
    found: int
    at_most_left: int
    recall_at_least: float
    done: bool
    recall: float | None
    n_undecided: int
    checks_needed: int | None

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain values ready for JSON."""
        return dict(vars(self))


@dataclass(frozen=True, eq=False)
class Review:
    """The rows, their checks and the settled ``outcomes``. All else is worked out from those."""

    data: Data
    ledger: Ledger
    outcomes: Floats
    level: float

    @property
    def recall(self) -> float | None:
        return self.ledger.reviews[-1][1].recall if self.ledger.reviews else None

    @cached_property
    def open(self) -> Mask:
        return ~self.data.labeled & np.isnan(self.outcomes)

    @cached_property
    def found(self) -> int:
        return int(np.nansum(self.outcomes))

    @cached_property
    def passes(self) -> Ints:
        """How often each row was on a sheet; without limit if its answers disagree."""
        n_rows, copies = len(self.outcomes), copies_in(self.data, self.ledger)
        passes = np.zeros(n_rows, int)
        for each in self.ledger.rounds:
            passes[copies[each.rows]] += 1
            passes[copies[each.unsure]] += 1
            passes[copies[each.rows[~np.isnan(each.outcomes)]]] += WHILE_PROVING
        return passes[copies]

    @cached_property
    def fresh(self) -> Mask:
        """The rows that no sheet has had."""
        return self.open & (self.passes == 0)

    @cached_property
    def offered(self) -> Mask:
        """The rows that a sheet may still have."""
        return self.open & (self.passes < WHILE_PROVING)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.of(self.data, self.ledger, self.outcomes)

    @cached_property
    def tail(self) -> Tail | None:
        return Tail.of(self.ledger, self.outcomes, int(self.fresh.sum()))

    @cached_property
    def at_most_left(self) -> int:
        return self.evidence.most(self.found, int(self.open.sum()), self.level) - self.found

    @property
    def recall_at_least(self) -> float:
        in_hand = int(self.data.labeled.sum()) + self.found
        return in_hand / (in_hand + self.at_most_left)

    @cached_property
    def left(self) -> Floats | None:
        """The positives not yet found in each scenario, rising. Undecided rows count as others."""
        if self.tail is None:
            return None
        undecided = (self.open & ~self.fresh).sum() * self.found / (~np.isnan(self.outcomes)).sum()
        return np.sort(self.tail.left + undecided).clip(0, self.at_most_left)

    @property
    def is_rich(self) -> bool:
        """Whether the last round's picks found so much that the next should pick too."""
        last = [
            self.outcomes[each.rows[draws.turns == 0]] for each, draws in self.ledger.reviews[-1:]
        ]
        return any((y == 1).sum() > RICH * (~np.isnan(y)).sum() for y in last)

    def progress(self, recall: float | None) -> Progress:
        is_proven = recall is not None and self.recall_at_least >= recall
        done = bool(is_proven or not self.offered.any())
        course = None if done or recall is None else self.course(recall)
        again = int((self.offered & ~self.fresh).sum())
        return Progress(
            n_checked=int((~np.isnan(self.outcomes)).sum()),
            found=self.found,
            at_most_left=self.at_most_left,
            recall_at_least=self.recall_at_least,
            done=done,
            recall=recall,
            n_undecided=int((self.open & ~self.fresh).sum()),
            checks_needed=0 if done else course and max(course.checks + again, 1),
        )

    @cached_property
    def first_rounds(self) -> Ints:
        """For each checked row, the position in the ledger of the round that settled it."""
        rounds, copies = self.ledger.rounds, copies_in(self.data, self.ledger)
        first = np.zeros(len(copies), int)
        for index, each in reversed([*enumerate(rounds)]):
            first[copies[each.rows[~np.isnan(each.outcomes)]]] = index
        return first[copies]

    def history(self, most_points: int = 40) -> Ints:
        """After some rounds, up to the last: the rows checked, found, and left at most."""
        checked, rounds = ~np.isnan(self.outcomes), self.ledger.rounds
        when, y, n_unlabeled = (
            self.first_rounds[checked],
            self.outcomes[checked],
            (~self.data.labeled).sum(),
        )
        points = []
        for end in np.unique(np.linspace(0, len(rounds), most_points).round().astype(int)):
            checks, found = int((when < end).sum()), int(y[when < end].sum())
            most = self.evidence.until(end).most(found, n_unlabeled - checks, self.level)
            points.append([checks, found, most - found])
        return np.array(points)

    def course(self, recall: float) -> Course | None:
        """None until a review has answers."""
        if self.tail is None:
            return None
        stuck, known = int((self.open & ~self.offered).sum()), int(self.data.labeled.sum())
        return shortest_course(
            self.tail, Goal(recall, self.level, known, self.found, stuck), self.evidence
        )

    def next_round(
        self, scores: Floats, size: int, recall: float | None, rng: np.random.Generator
    ) -> Round:
        """Rows that were passed over, and then picked and drawn ones in random order."""
        course = None if recall is None or self.is_rich else self.course(recall)
        course = course or Course(size, 0.5, 0)
        is_late = course.picks < size or self.fresh.sum() < size
        again = (
            self.open & ~self.fresh & (self.passes < (WHILE_PROVING if is_late else WHILE_FINDING))
        )
        copies = self.data.first_copies
        carried = _one_of_each(np.flatnonzero(again), copies, size)

        pool, room = np.flatnonzero(self.fresh), size - len(carried)
        pool = pool[np.argsort(-scores[pool], kind="stable")]
        picked = _one_of_each(pool, copies, min(course.picks, room))
        pool = np.sort(pool[~np.isin(copies[pool], copies[picked])])
        drawn = _one_of_each(rng.permutation(pool), copies, room - len(picked))
        # A drawn row takes its duplicates out of the pool.
        sizes = np.bincount(copies[pool], minlength=len(copies))[copies[drawn]]

        # The draws keep their order, so that a sheet that is filled halfway has the first of them.
        is_drawn = rng.permutation(len(picked) + len(drawn)) < len(drawn)
        is_drawn = np.r_[np.zeros(len(carried), bool), is_drawn]
        rows, populations = np.zeros((2, len(is_drawn)), int)
        rows[~is_drawn], rows[is_drawn] = np.r_[carried, rng.permutation(picked)], drawn
        populations[is_drawn] = len(pool) - sizes.cumsum() + sizes
        draws = Draws(is_drawn.cumsum() * is_drawn, populations, len(drawn), course.bet, recall)
        planned = self.ledger.next_number, len(rows), Pile.of(self.data.labeled)
        return Round(rows, np.full(len(rows), np.nan), None, draws, *planned)


def _one_of_each(rows: Ints, copies: Ints, count: int) -> Ints:
    """The first ``count`` of the rows, without the duplicates of earlier ones."""
    length = count
    while len(firsts := np.unique(copies[rows[:length]], return_index=True)[1]) < count:
        if length >= len(rows):
            break
        length *= 2
    return rows[np.sort(firsts)[:count]]
