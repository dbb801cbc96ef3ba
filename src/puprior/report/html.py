"""The report: one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import style
from matplotlib.figure import Figure

from puprior import __version__
from puprior.api.estimate import Estimate
from puprior.base.arrays import Floats
from puprior.base.ranks import auc_pu
from puprior.curve.line import line_curve
from puprior.data.rows import Data
from puprior.estimators.registry import find_method
from puprior.metrics.correction import Correction
from puprior.report import charts, wording
from puprior.report.features import useful_features

MAX_STEPS = 8


class Step(NamedTuple):
    """What checking the top rows of the ranking is expected to bring."""

    checked: int
    found: float
    hit_rate: float
    coverage: float


def render_report(
    estimate: Estimate,
    data: Data,
    probabilities: Floats,
    title: str,
    comparison: Sequence[Estimate] = (),
) -> str:
    """Return the page. Everything that the caller's data names is escaped.

    Parameters
    ----------
    estimate, data, probabilities
        The answer, the rows, and each row's probability of being positive. If the rows have no
        features, the section on useful columns is left out.
    comparison
        Other methods' answers.
    """
    X, labeled = data.X, data.labeled
    scores = probabilities if estimate.scores is None else estimate.scores
    curve = estimate.curve
    if curve is None:
        curve = line_curve(scores[labeled], scores[~labeled])
    finds = np.r_[0, np.cumsum(np.sort(probabilities[~labeled])[::-1])]
    images = {
        "finds": _image(charts.draw_finds, finds),
        "scores": _image(charts.draw_scores, scores, labeled, estimate),
        "curve": _image(charts.draw_distance_curve, curve, estimate),
        "sensitivity": _image(charts.draw_sensitivity, probabilities[~labeled], estimate),
    }
    quality = None
    if estimate.alpha < estimate.purity:
        weights = None if estimate.weights is None else estimate.weights * labeled
        correction = Correction(scores, labeled, estimate.alpha, estimate.purity, weights=weights)
        images |= _ranking_images(correction)
        quality = {
            "roc_auc": correction.roc_auc(),
            "auc_pu": auc_pu(scores, labeled),
            "average_precision": correction.average_precision(),
        }
    return (
        _environment()
        .get_template("template.html")
        .render(
            title=title,
            version=__version__,
            estimate=estimate,
            charts=images,
            finds=_steps(finds),
            quality=quality,
            features=None
            if X is None
            else useful_features(X, labeled, data.sources, data.names, data.groups),
            treatments=data.treatments,
            comparison=[other for other in comparison if other.method != estimate.method],
        )
    )


def _steps(finds: Floats) -> list[Step]:
    """Round numbers of rows, up to the first that holds nearly all hidden positives."""
    rows, hidden = len(finds) - 1, finds[-1]
    sizes = [*(k for e in range(1, 10) for m in (1, 2, 5) if (k := m * 10**e) < rows), rows]
    last = next(i for i, k in enumerate(sizes) if finds[k] >= 0.95 * hidden)
    return [
        Step(k, finds[k], finds[k] / k, finds[k] / hidden if hidden else 0)
        for k in sizes[: last + 1][-MAX_STEPS:]
    ]


def _ranking_images(correction: Correction) -> dict[str, str]:
    true = correction.curve()
    plain = Correction(correction.scores, correction.labeled, 0, pooled=True).curve()
    roc = [(c.fpr, c.tpr) for c in (true, plain)]
    # Until a positive has been found there is no precision to speak of.
    precision = [(c.recall[c.recall > 0], c.precision[c.recall > 0]) for c in (true, plain)]
    return {
        "roc": _image(charts.draw_roc, *roc),
        "precision": _image(charts.draw_precision_recall, *precision, correction.alpha),
    }


def _image(draw: Callable[..., None], *data: Any) -> str:
    """A chart as an SVG data address, the same whatever the user's Matplotlib settings."""
    with style.context(["default", {"svg.hashsalt": "puprior"}]):
        figure, svg = Figure(figsize=(4.5, 3.3), layout="constrained"), BytesIO()
        draw(figure.add_subplot(), *data)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"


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
        method_title=lambda name: find_method(name).title,
    )
    return environment
