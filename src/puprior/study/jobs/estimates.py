"""Methods on one split, each as a row of the results."""

import multiprocessing
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from puprior.base.errors import NotApplicable
from puprior.curve.features import curve_features
from puprior.prior.registry import Method, find_method
from puprior.prior.run import run_method
from puprior.prior.shared_work import SharedWork
from puprior.scoring.scorer import Scorer
from puprior.study.jobs.splits import warm_up_rows

_CURVE_POINTS = 200


def estimate_row(
    method: str | Method, scorer: Scorer, options: Mapping[str, Any], time_limit: float
) -> dict[str, Any]:
    """The finding and its CPU seconds; or status "skipped" or "failed", and the reason."""
    return isolated(lambda: _measure(method, scorer, options, SharedWork()), time_limit)


def estimate_rows(
    methods: Sequence[tuple[str | Method, Mapping[str, Any]]], scorer: Scorer, time_limit: float
) -> list[dict[str, Any]]:
    """:func:`estimate_row` for each method and its options, with common work done once.

    If that ends in a fault or takes too long, each method runs alone, so that none loses its
    result through another.
    """

    def together() -> dict[str, Any]:
        shared = SharedWork()
        return {"rows": [_measure(method, scorer, options, shared) for method, options in methods]}

    rows = isolated(together, time_limit).get("rows") if len(methods) > 1 else None
    return rows or [estimate_row(name, scorer, options, time_limit) for name, options in methods]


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


def warm_up(method: str | Method, scorer: Scorer, options: Mapping[str, Any]) -> None:
    """Import and compile on a few rows, so that no split pays for it. Errors will come up again."""
    few = replace(scorer, data=scorer.data.take(warm_up_rows(scorer.data.labeled)))
    with suppress(Exception):
        run_method(method, few, options)


def _measure(
    method: str | Method, scorer: Scorer, options: Mapping[str, Any], shared: SharedWork
) -> dict[str, Any]:
    find_method(method).load()  # importing a user's module is not part of its time
    start = shared.clock()
    finding = run_method(method, scorer, options, shared=shared)
    seconds = shared.clock() - start
    lower, upper = finding.interval or (None, None)
    row: dict[str, Any] = {
        "status": "ok",
        "alpha": finding.alpha,
        "lower": lower,
        "upper": upper,
        "upper_bound": finding.upper_bound,
        "seconds": seconds,
        "warnings": " ".join(finding.warnings),
    }
    if finding.curve is not None:
        parts = np.array_split(finding.curve, min(_CURVE_POINTS, len(finding.curve)))
        row["curve"] = [float(f"{part.mean():.4g}") for part in parts]
        row["features"] = curve_features(finding.curve).tolist()
    return row
