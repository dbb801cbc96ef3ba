"""Methods on one split, each as a row of the results."""

import multiprocessing
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from puprior.base.errors import NotApplicable
from puprior.curve.features import curve_features
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.pipeline import assess
from puprior.prior.settings import Settings
from puprior.prior.shared_work import SharedWork
from puprior.scoring.ranking import Ranking
from puprior.study.jobs.splits import warm_up_rows

_CURVE_POINTS = 200
_NEARBY, _ROUNDING = 24, 1e-3  # set by hand; the second is in standard deviations


def estimate_rows(
    data: Data, ranking: Ranking | None, methods: Sequence[Settings], time_limit: float
) -> list[dict[str, Any]]:
    """Each method's share and CPU seconds; or status "skipped" or "failed", and the reason.

    Common work is done once. If that ends in a fault or takes too long, each method runs alone, so
    that none loses its result through another.
    """

    def together() -> dict[str, Any]:
        shared = SharedWork()
        return {"rows": [_measure(data, ranking, shared, settings) for settings in methods]}

    rows = isolated(together, time_limit).get("rows") if len(methods) > 1 else None
    alone = (partial(_measure, data, ranking, SharedWork(), settings) for settings in methods)
    return rows or [isolated(work, time_limit) for work in alone]


def nearby(data: Data, ranking: Ranking, settings: Settings) -> dict[str, Any]:
    """The answers on scores that are off by as much as another processor's may be."""
    scores, rng = ranking.by_model, np.random.default_rng(0)
    noises = rng.normal(0, _ROUNDING * scores.std(), (_NEARBY, *scores.shape))
    shaken = np.clip(scores + noises, scores.min(), scores.max())  # probabilities stay such
    shares = (assess(data, Ledger(), Ranking.of(each), settings).share for each in shaken)
    return {"nearby": [share.alpha for share in shares]}


def isolated(work: Callable[[], dict[str, Any]], time_limit: float) -> dict[str, Any]:
    """The row that ``work`` returns, or one that says why there is none.

    The work runs in a forked process, which can be stopped even inside compiled code. So a crash
    or the time limit costs one result and not the job.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def report() -> None:
        try:
            sender.send(work())
        except NotApplicable as error:
            sender.send({"status": "skipped", "reason": str(error)})
        except Exception as error:
            traceback.print_exc()
            sender.send({"status": "failed", "reason": f"{type(error).__name__}: {error}"})

    child = context.Process(target=report, daemon=True)
    child.start()
    sender.close()
    try:
        if receiver.poll(time_limit):
            return receiver.recv()
        return {"status": "failed", "reason": f"Passed the time limit of {time_limit:g} s."}
    except EOFError:
        child.join()
        return {"status": "failed", "reason": f"The process died with exit code {child.exitcode}."}
    finally:
        child.kill()
        child.join()
        receiver.close()


def warm_up(data: Data, ranking: Ranking | None, settings: Settings) -> None:
    """Import and compile on a few rows, so that no split pays for it. Errors will come up again."""
    few = warm_up_rows(data.labeled)
    with suppress(Exception):
        assess(data.take(few), Ledger(), ranking and Ranking.of(ranking.by_model[few]), settings)


def _measure(
    data: Data, ranking: Ranking | None, shared: SharedWork, settings: Settings
) -> dict[str, Any]:
    settings.method.load()  # importing a user's module is not part of its time
    start = shared.clock()
    share = assess(data, Ledger(), ranking, replace(settings, shared=shared)).share
    seconds = shared.clock() - start
    lower, upper = share.interval or (None, None)
    row: dict[str, Any] = {
        "status": "ok",
        "alpha": share.alpha,
        "lower": lower,
        "upper": upper,
        "upper_bound": share.upper_bound,
        "seconds": seconds,
        "warnings": " ".join(share.warnings),
    }
    if share.curve is not None:
        parts = np.array_split(share.curve, min(_CURVE_POINTS, len(share.curve)))
        row["curve"] = [float(f"{part.mean():.4g}") for part in parts]
        row["features"] = curve_features(share.curve).tolist()
    return row
