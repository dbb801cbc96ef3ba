"""The description of the parameters that the metrics share."""

from collections.abc import Callable
from inspect import cleandoc, signature
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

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


def documented(function: Function) -> Function:
    """Replace ``{parameters}`` in a docstring by the parameters that it does not list itself."""
    text = cleandoc(function.__doc__ or "")
    shared = [
        f"{name} : {PARAMETERS[name]}"
        for name in signature(function).parameters
        if name in PARAMETERS and f"\n{name} : " not in text
    ]
    function.__doc__ = text.replace("{parameters}", "\n".join(shared))
    return function
