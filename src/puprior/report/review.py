"""A review in words: where it stands, and how it was done."""

import numpy as np

from puprior import __version__
from puprior.report.wording import at_least, count, indented_table
from puprior.review.rounds import Progress, Review


def standing(review: Review, progress: Progress) -> list[str]:
    """The sentences that answer: what do I have, and may I stop?"""
    known, n_open = int(review.data.labeled.sum()), int(review.open.sum())
    found = (
        f"Found {count(progress.found)} positives in {count(progress.n_checked)} checked rows, "
        f"beside {count(known)} known."
    )
    recall, target = at_least(progress.recall_at_least), progress.recall
    if not n_open:
        return [found, "You may stop: every row is checked."]
    if target is not None and progress.recall_at_least >= target:
        proven = f"a recall of {_level(target)} is proven, with {_level(review.level)} confidence"
        return [found, f"You may stop: {proven}."]
    if progress.done:
        undecided = (
            f"{count(n_open)} rows are undecided, so the recall is only known to be {recall}"
        )
        return [
            found,
            f"No row is left to offer. {undecided} or more. Settle them on their sheets.",
        ]
    if target is None:
        return [found]
    more = progress.checks_needed
    guess = f" That should take about {_roughly(more, n_open)} more checks." if more else ""
    return [found, f"A recall of {_level(target)} is not proven yet.{guess}"]


def figures(review: Review, progress: Progress) -> dict[str, str]:
    n_open, sure = int(review.open.sum()), f"with {_level(review.level)} confidence"
    most = f"{count(progress.at_most_left)} of the {count(n_open)} unchecked rows"
    is_trivial = progress.at_most_left == n_open
    lines = {
        "Left at most": most
        + ("; only random draws can lower that" if is_trivial else f", {sure}"),
        "Recall at least": at_least(progress.recall_at_least),
        "Undecided": progress.n_undecided
        and f"{count(progress.n_undecided)} rows: blank, unsure or disputed. Each may be positive",
    }
    return {title: text for title, text in lines.items() if isinstance(text, str) and n_open}


def plain_standing(review: Review, progress: Progress) -> str:
    table = indented_table([*figures(review, progress).items()])
    return "\n".join([*standing(review, progress), table]).rstrip()


def method(review: Review, progress: Progress) -> str:
    """A paragraph to cite."""
    labeled, ledger, n_open = review.data.labeled, review.ledger, int(review.open.sum())
    checked, rounds = ~np.isnan(review.outcomes), ledger.next_number - 1
    drawn = checked[np.unique(ledger.drawn_rows)].sum()
    covered = (checked & np.isnan(ledger.outcomes(len(labeled)))).sum()
    sentences = [
        f"We used puprior {__version__} to search {count((~labeled).sum())} unlabeled records, "
        f"starting from {count(labeled.sum())} known positives. A model ranked the records, and "
        f"was fitted again to all checks after each round. In {count(rounds)} "
        f"round{'s' * (rounds != 1)}, {count(progress.n_checked)} records were checked, and "
        f"{count(progress.found)} proved positive."
    ]
    details = {
        "Of those checked, {} were drawn at random; the sheets did not show which.": drawn,
        "{} took the answer of an exact duplicate.": covered,
        "Another {} stayed undecided, and count as possibly positive.": progress.n_undecided,
    }
    sentences += [text.format(count(number)) for text, number in details.items() if number]
    if not n_open:
        sentences.append("No record was left unchecked.")
    elif progress.at_most_left == n_open:
        sentences.append(f"We claim no bound on the positives among the other {count(n_open)}.")
    else:
        sentences.append(
            f"With {_level(review.level)} confidence, at most {count(progress.at_most_left)} "
            f"positives remain among the other {count(n_open)} records, so the recall, known "
            f"positives included, is at least {at_least(progress.recall_at_least)}. The bound is "
            "a betting confidence sequence for sampling without replacement, after Shekhar, Xu, "
            "Lipton, Liang and Ramdas (2023, arXiv:2305.06884). If the checks are right, it holds "
            "for any ranking, and whenever the review is stopped."
        )
    return " ".join(sentences)


def _level(share: float) -> str:
    return f"{100 * share:g}%"


def _roughly(number: int, most: int) -> str:
    return count(min(float(f"{number:.2g}"), most))
