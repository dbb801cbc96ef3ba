"""The answer in words. It leads with the range, unless that is tight enough to quote one figure."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from puprior.base import priors
from puprior.base.errors import advice
from puprior.pipeline import Result
from puprior.prior.allowance import STRENGTH
from puprior.prior.share import Share
from puprior.report.wording import at_least, count, indented_table, percent, rows_of
from puprior.review.audit import checks_for
from puprior.scoring.calibration import calibrate

Drawing = Callable[[int], str]
"""From a number of rows to the call or the command that draws them."""
LEAST_CHECKS = 20  # set by hand: no smaller audit is proposed
_CHECKS = WeakKeyDictionary[Result, int | None]()


def in_python(size: int) -> str:
    return f"est.plan_audit({size})"


def headline(result: Result) -> str:
    share, (known, n) = result.share, result.totals
    pile = f"the {count(n)} unlabeled rows{'' if result.data.weights is None else ', by weight,'}"
    hidden, beside = count(share.alpha * n), f"beside {count(known)} known"
    hidden = f"{hidden} hidden {'positive' if hidden == '1' else 'positives'}"
    if share.interval is None:
        return (
            f"By {result.settings.method.title}, which gives no range, {percent(share.alpha)} of "
            f"{pile} are positive: {hidden}, {beside}."
        )
    (low, high), rows = map(percent, share.interval), rows_of(share.interval, n)
    if share.is_tight:
        return f"About {percent(share.alpha)} of {pile} are positive: {hidden} ({rows}), {beside}."
    return f"Between {low} and {high} of {pile} are positive: {rows} hidden positives, {beside}."


def basis(result: Result) -> str:
    if result.share.audit and result.share.rests_on == "review":
        drawn = count(result.share.audit.n_checked)
        return f"a review of {count(result.n_checked)} rows, of which {drawn} were drawn at random"
    if result.share.audit:
        return f"an audit of {count(result.share.audit.n_checked)} rows, drawn at random"
    checks = f"and {count(result.n_checked)} checked rows" if result.ledger else "alone"
    return f"the known positives {checks}"


def assumptions(result: Result) -> list[str]:
    """What must be true for the interval to hold; or for the estimate, if there is no interval."""
    share = result.share
    if share.audit:
        return ["the checks are right"]
    is_block = any(doubt.code == "block" for doubt in share.doubts)
    apart = ", apart from the bias that is named" if share.bias or is_block else ""
    if (share.from_labels or share).if_random is None or share.interval is None:
        labels = f"the known positives are a random sample of all positives{apart}"
        return [labels, "few negatives look just like them"]
    labels = f"no positive is over {STRENGTH} times as likely to be known as another{apart}"
    from_labels = (share.from_labels or share).ends[0] > 0
    return [labels, *["the rows that rank highest are nearly all positive"] * from_labels]


def checks_to_halve(result: Result) -> int | None:
    """How many rows an audit needs to halve a wide interval; None if the interval is not wide."""
    # The text, the JSON and the report all ask, and on a large file the answer takes a second.
    if result not in _CHECKS:
        _CHECKS[result] = _checks_to_halve(result)
    return _CHECKS[result]


def _checks_to_halve(result: Result) -> int | None:
    share = result.share
    if share.interval is None or share.is_tight or result.n_checked == result.n_unlabeled:
        return None
    if share.rests_on == "review":  # whose own next round does better
        return None
    low, high = share.interval
    if (high - low) * result.n_unlabeled < 1:
        return None
    # The estimate may be far too low, and a higher share takes more checks.
    ranking, middle = result.row_ranking, max(share.alpha, (low + high) / 2)
    best = calibrate(ranking.scores, result.labeled, middle, weights=ranking.weights)
    forecast = result.forecast if share.audit else replace(result.forecast, best=best)
    size = checks_for(forecast, result.ledger, (high - low) / 2)
    return min(max(LEAST_CHECKS, -(-size // 10) * 10), len(forecast.to_check))


def if_random(result: Result) -> str | None:
    """The narrower answer that the caller could vouch for."""
    vouched = result.share.if_random
    if vouched is None or vouched.interval is None:
        return None
    low, high = map(percent, vouched.interval)
    return f"about {percent(vouched.alpha)} ({low} to {high})"


def of_all(result: Result) -> tuple[str, str]:
    """The positives' share among all rows, and the share of them that is known."""
    share = result.share
    alphas = share.interval if share.interval and not share.is_tight else [share.alpha]
    pooled, known = (
        " to ".join(map(percent, sorted(convert(a, *result.totals, share.purity) for a in alphas)))
        for convert in (priors.pooled_prior, priors.label_frequency)
    )
    return pooled, known


def plain_answer(result: Result, drawing: Drawing = in_python) -> str:
    share, n, (pooled, known) = result.share, result.totals[1], of_all(result)
    top, level = [headline(result)], f"{100 * share.level:g}%"
    if size := checks_to_halve(result):
        more = "more checks" if share.audit else "checks"
        top.append(f"That is wide. About {count(size)} {more} would halve it: {drawing(size)}")
    vouch = f"vouch with {advice('random_labels=True', '--random-labels')}"
    vouch = "but they do not look so" if share.bias_check else vouch
    lines = {
        f"{level} interval": share.interval and " to ".join(map(percent, share.interval)),
        f"{level} upper bound": share.upper_bound is not None
        and f"{percent(share.bound)} ({count(share.bound * n)} rows)",
        "Rests on": basis(result),
        "Assumes that": "; ".join(assumptions(result)),
        "If labels are random": (narrow := if_random(result)) and f"{narrow}; {vouch}",
        "Among all rows": f"{pooled} are positive",
        "Of all positives": f"{known} are known",
        "Of the known ones": share.purity < 1 and f"{percent(share.purity)} are truly positive",
        "Groups of rows": (groups := result.n_groups)
        and "{} known and {} unlabeled".format(*map(count, groups)),
        "Allowing for bias": not share.audit and share.bias and share.bias.description,
        "Checked": result.n_checked
        and f"{count(result.n_checked)} rows, of which {count(result.n_found)} are positive",
        "Recall at least": bool(result.ledger.reviews) and at_least(result.review.recall_at_least),
        f"Before the {sampler(share)}": before_audit(share),
        "Method": not share.audit and result.settings.method.name,
    }
    shown = [[title, text] for title, text in lines.items() if isinstance(text, str)]
    return "\n".join([*top, indented_table(shown)])


def sampler(share: Share) -> str:
    return "review's draws" if share.rests_on == "review" else "audit"


def before_audit(share: Share) -> str | None:
    if share.audit is None:
        return None
    low, high = map(percent, share.audit.first_interval)
    verdict = "contradicts" if share.audit.contradicted else "does not contradict"
    who = "review" if share.rests_on == "review" else "audit"
    return f"{low if low == high else f'{low} to {high}'}, which the {who} {verdict}"


def short_list(result: Result, fdr: float) -> str:
    """The short list's size, and what its promise rests on."""
    size, share = len(result.forecast.select(fdr)), f"{100 * fdr:g}%"
    if not size:
        return (
            f"No short list can promise at most {share} false rows. Allow more, or check some of "
            "the top rows: if they prove positive, a list becomes possible."
        )
    finds, low, high = (count(each) for (each,) in result.forecast.finds([size]))
    ground = "few negatives looking just like positives. Checking the top rows would test that"
    if result.n_checked:
        ground = "the checks so far, and on the unchecked rows being like those of a similar score"
    return (
        f"Short list: the top {count(size)} unchecked rows, with about {finds} "
        f"positives ({low} to {high}). On average at most {share} are "
        f"false. That rests on {ground}."
    )
