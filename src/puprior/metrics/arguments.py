"""The arguments that all metrics share, and the way from those to a ``Correction``."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import cleandoc, signature
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np

from puprior.base.arrays import Floats
from puprior.base.errors import EstimateWarning, InputError, advice
from puprior.data.columns.cells import warn
from puprior.data.groups import with_found_groups
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.inputs import read_inputs
from puprior.metrics.correction import Correction
from puprior.pipeline import assess
from puprior.prior.bias.blind import blind_ranges, nothing_known
from puprior.prior.settings import Settings
from puprior.prior.share import Share
from puprior.scoring.ranking import Ranking

Value = TypeVar("Value")

PARAMETERS = {
    "s": """array of shape (n_rows,)
    1 or True for labeled positives; 0, -1 or False for unlabeled rows.""",
    "scores": """array of shape (n_rows,)
    Higher is more positive. They must come from a model that was not trained on these rows.""",
    "prior": """float in [0, 1) or "auto", default "auto"
    Share of positives among the *unlabeled* rows. "auto" estimates it from the scores.""",
    "threshold": """float, default 0.5
    Rows that score at least this are called positive. Scores may be 0/1 predictions.""",
    "purity": """float, default 1
    Share of true positives among the labeled rows.""",
    "pooled": """bool, default False
    Measure on all rows, the labeled ones included, and not on the unlabeled rows alone.""",
    "groups": """array of shape (n_rows,), default None
    Rows that belong together. They count as one where the prior is estimated or checked.""",
    "bias": """array or table with n_rows rows, default None
    The values on which a positive's chance of being labeled depends.""",
}


def public_metric(function: Callable[..., Value]) -> Callable[..., Value]:
    """Make a function of a ``Correction`` public: it takes the arguments of ``correct`` instead.

    Their descriptions replace ``{parameters}`` in its docstring.
    """
    shared, (_, *own) = signature(correct).parameters, signature(function).parameters.values()
    whole = signature(function).replace(parameters=[*shared.values(), *own])

    @wraps(function)
    def public(*arguments: Any, **keywords: Any) -> Value:
        given = whole.bind(*arguments, **keywords).arguments
        correction = correct(**{name: given.pop(name) for name in shared if name in given})
        return function(correction, **given)

    text = cleandoc(function.__doc__ or "")
    lines = [f"{n} : {PARAMETERS[n]}" for n in whole.parameters if f"\n{n} : " not in text]
    public.__doc__ = text.replace("{parameters}", "\n".join(["Parameters", "-" * 10, *lines]))
    vars(public)["__signature__"] = whole
    return public


def correct(
    s: Any,
    scores: Any,
    prior: float | Literal["auto"] = "auto",
    *,
    purity: float = 1,
    pooled: bool = False,
    groups: Any = None,
    bias: Any = None,
) -> Correction:
    """Check a public metric's arguments, and estimate the prior if it is "auto"."""
    data, _, ranking = read_inputs(scores, s, "score", groups=groups, bias=bias, lenient=True)
    assert ranking
    data = with_found_groups(data)
    purity = check_purity(purity)
    if data.seeks_causes:
        raise InputError(
            "A score has no columns to search for a bias. Name what labeling depends on: "
            f"{advice('est.bias_check.columns', 'the warning of puprior estimate')} has suspects."
        )
    if isinstance(prior, str) and prior == "auto":
        return _estimated(data, ranking.scores, purity, pooled)
    return with_prior(data, ranking.scores, check_prior(prior, purity), purity, pooled)


def with_prior(data: Data, scores: Floats, alpha: float, purity: float, pooled: bool) -> Correction:
    """The correction for a known prior, with a warning if the scores contradict that."""
    weights = _weights_under_bias(data, scores, alpha, purity) if data.causes else None
    correction = Correction(
        scores,
        data.labeled,
        alpha,
        purity,
        pooled,
        weights,
        data.groups,
        sample_weight=data.weights,
    )
    if correction.contradicts_prior():
        warnings.warn(
            f"{advice('prior=', '--prior ')}{alpha:g} is too high for these scores: fewer "
            "unlabeled rows score high than "
            "it implies, so the corrected metrics flatter the model. The prior is the share of "
            "positives among the unlabeled rows only, and the scores must be out of sample.",
            EstimateWarning,
            stacklevel=4,
        )
    return correction


def check_purity(purity: Any) -> float:
    if not isinstance(purity, Real) or not 0 < float(purity) <= 1:
        raise InputError(
            "purity, the share of true positives among the labeled rows, "
            f"must be above 0 and at most 1, not {purity!r}."
        )
    return float(purity)


def check_prior(prior: Any, purity: float) -> float:
    if isinstance(prior, bool) or not isinstance(prior, Real) or not 0 <= float(prior) < purity:
        raise InputError(
            "prior, the share of positives among the unlabeled rows, must be at least 0 and "
            f"below {purity:g}, their share among the labeled rows, not {prior!r}."
        )
    return float(prior)


def _estimated(data: Data, scores: Floats, purity: float, pooled: bool) -> Correction:
    """With the prior that the scores give, on the rows of which the labels say something."""
    phrases, known = blind_ranges(data.causes, data.labeled)
    if phrases and not data.labeled[known].all():
        unknown = nothing_known(phrases, float(np.mean(~known[~data.labeled])))
        warn(f"{unknown} The metrics leave them out. With a known prior, they cover all rows.")
        data, scores = data.take(known), scores[known]
    found, weights = _share_and_weights(data, scores)
    found.warn(stacklevel=4)
    if found.alpha >= 1:
        raise InputError(
            "These scores do not tell labeled from unlabeled rows, so they give no prior. "
            f"Pass {advice('the prior as a number', '--prior')}, from an estimate on the features "
            "or from an audited sample."
        )
    low, high, *narrow = (purity * end for end in (*found.ends, *(found.if_random or found).ends))
    best = Correction(
        scores, data.labeled, found.alpha * purity, purity, pooled, weights, data.groups
    )
    return replace(best, doubt=((low, high), found.level), if_random=(narrow[0], narrow[1]))


def _share_and_weights(data: Data, scores: Floats) -> tuple[Share, Floats | None]:
    """What the scores give. Under a bias, only the labeled rows have a weight."""
    result = assess(data, Ledger(), Ranking.of(scores), Settings())
    weights = result.row_ranking.weights
    return result.share, None if weights is None else weights * data.labeled


def _weights_under_bias(data: Data, scores: Floats, alpha: float, purity: float) -> Floats:
    """How much each row stands for the hidden positives, if their share is known."""
    found, weights = _share_and_weights(data, scores)
    weights = data.labeled * 1.0 if weights is None else weights
    phrases, known = blind_ranges(data.causes, data.labeled)
    if phrases:
        blind = float(np.mean(~known[~data.labeled]))
        warn(
            f"{nothing_known(phrases, blind)} The metrics put there the positives that the prior "
            "leaves over, and take the score to be unable to find them."
        )
        left_over = np.clip(alpha - found.alpha * purity, 0, blind)
        weights[~known] = left_over / max(alpha - left_over, 1e-9) * weights.sum() / (~known).sum()
    return weights
