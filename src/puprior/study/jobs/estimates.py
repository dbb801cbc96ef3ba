"""One method on one split, as a row of the results."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from puprior.base.errors import NotApplicable
from puprior.curve.features import curve_features
from puprior.estimators.run import run_method
from puprior.study.jobs.isolation import Failed, isolated
from puprior.study.jobs.splits import warm_up_rows
from puprior.transforms.scorer import Scorer

_CURVE_POINTS = 200


def estimate_row(
    method: str, scorer: Scorer, options: Mapping[str, Any], time_limit: float
) -> dict[str, Any]:
    """The finding and its CPU seconds; or status "skipped" or "failed", and the reason."""
    try:
        return isolated(lambda: _measure(method, scorer, options), time_limit)
    except NotApplicable as error:
        return {"status": "skipped", "reason": str(error)}
    except Failed as error:
        return {"status": "failed", "reason": str(error)}


def warm_up(method: str, scorer: Scorer, options: Mapping[str, Any]) -> None:
    """Import and compile on a few rows, so that no split pays for it. Errors will come up again."""
    few = replace(scorer, data=scorer.data.take(warm_up_rows(scorer.data.labeled)))
    with suppress(Exception):
        run_method(method, few, options)


def _measure(method: str, scorer: Scorer, options: Mapping[str, Any]) -> dict[str, Any]:
    start = time.process_time()
    finding = run_method(method, scorer, options)
    seconds = time.process_time() - start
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
