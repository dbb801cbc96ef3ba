"""The report: one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from puprior import __version__
from puprior.base.association import auc_pu
from puprior.curve.line import line_curve
from puprior.metrics.correction import Correction
from puprior.pipeline import Result
from puprior.report import answer, charts, wording
from puprior.report import review as review_wording
from puprior.report.chart import Chart
from puprior.report.features import useful_features
from puprior.report.svg import to_svg
from puprior.review.rounds import Progress, Review

SHOWN_ROWS = 20


def render_report(
    result: Result,
    title: str,
    comparison: Sequence[Result] = (),
    segments: Sequence[pd.DataFrame] = (),
    reasons: pd.Series | None = None,
    fdr: float | None = None,
    drawing: answer.Drawing = answer.in_python,
) -> str:
    """Return the page. Everything that the caller's data names is escaped.

    Parameters
    ----------
    comparison, segments
        Other methods' answers, and tables of ``Estimate.by``.
    reasons
        Those of ``Estimate.reasons``, on the names that the page should give the rows.
    """
    data, share, forecast = result.data, result.share, result.forecast
    scores, labeled, probabilities = forecast.scores, data.labeled, forecast.probabilities
    curve = share.curve
    if curve is None:
        first = result.first_ranking.scores
        curve = line_curve(first[labeled], first[~labeled])
    top = probabilities[forecast.to_check]
    images = {
        "finds": _image(charts.finds(forecast)),
        "scores": _image(charts.scores(result)),
        "curve": _image(charts.distance_curve(curve, share)),
        "sensitivity": _image(charts.sensitivity(result)),
    }
    quality = None
    if share.alpha < share.purity:
        correction = _correction(result)
        images |= _ranking_images(correction)
        values = correction.roc_auc(), correction.average_precision()
        quality = {"auc_pu": auc_pu(scores, labeled)} | {
            name: (value, *np.clip(ends, [0, value], [value, 1]))
            for name, value, ends in zip(
                ("auc", "precision"), values, forecast.quality().T, strict=True
            )
        }
    features = None
    if data.X is not None:
        features = useful_features(data.X, labeled, data.sources, data.names, forecast.groups)
    lengths, method = forecast.round_lengths(), result.settings.method
    shown = [] if reasons is None else reasons.iloc[:SHOWN_ROWS].items()
    return (
        _environment()
        .get_template("template.html")
        .render(
            title=title,
            version=__version__,
            result=result,
            share=share,
            answer=answer,
            drawing=drawing,
            charts=images,
            finds=[*zip(lengths, *forecast.finds(lengths), strict=True)],
            top_rows=[(name, p, why) for (name, why), p in zip(shown, top, strict=False)],
            short_list=fdr and answer.short_list(result, fdr),
            segments=[wording.segment_lines(table, share.level) for table in segments],
            quality=quality,
            review=_review(result.review, result.review.progress(result.review.recall))
            if result.ledger.reviews
            else None,
            features=features,
            treatments=data.treatments,
            comparison=[other for other in comparison if other.settings.method != method],
        )
    )


def render_review(review: Review, progress: Progress, title: str, warnings: Sequence[str]) -> str:
    """The page in a review's folder."""
    page = _environment().get_template("review.html")
    return page.render(
        title=title, version=__version__, review=_review(review, progress), warnings=warnings
    )


def _review(review: Review, progress: Progress) -> dict[str, Any]:
    known = int(review.data.labeled.sum())
    return {
        "standing": review_wording.standing(review, progress),
        "figures": review_wording.figures(review, progress),
        "method": review_wording.method(review, progress),
        "chart": _image(charts.progress(review.history(), known, progress.recall)),
    }


def _correction(result: Result) -> Correction:
    """Once rows are checked, their probabilities say best how the hidden positives score."""
    forecast, purity, weights = result.forecast, result.share.purity, result.row_ranking.weights
    if result.n_checked:
        purity, weights = 1, (forecast.probabilities + 1e-12) * ~forecast.labeled
    elif weights is not None:
        weights = weights * forecast.labeled
    return Correction(
        forecast.scores, forecast.labeled, result.share.alpha, purity, weights=weights
    )


def _ranking_images(correction: Correction) -> dict[str, str]:
    true = correction.curve()
    plain = Correction(correction.scores, correction.labeled, 0, pooled=True).curve()
    roc = [(c.fpr, c.tpr) for c in (true, plain)]
    # Until a positive has been found there is no precision to speak of.
    precision = [(c.recall[c.recall > 0], c.precision[c.recall > 0]) for c in (true, plain)]
    return {
        "roc": _image(charts.roc(*roc)),
        "precision": _image(charts.precision_recall(correction.alpha, *precision)),
    }


def _image(chart: Chart) -> str:
    return f"data:image/svg+xml;base64,{b64encode(to_svg(chart).encode()).decode()}"


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("puprior", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=wording.percent,
        count=wording.count,
    )
    return environment
