"""The colour of each method."""

from puprior.estimators.registry import METHODS
from puprior.study.figures.style import GREY, PALETTE

# The methods that are shown most get the most distinct colours.
_BY_COLOUR = (
    "distcurve",
    "auto",
    "elkan_noto",
    "alphamax",
    "km2",
    "tice",
    "pe_dr",
    "bbe",
    "dedpul",
)


def colour(method: str) -> str:
    """One colour for each method in every figure; a variant has the colour of its name's stem."""
    order = list(dict.fromkeys((*_BY_COLOUR, *METHODS)))
    stem = max((name for name in order if method.startswith(name)), key=len, default=None)
    return PALETTE[order.index(stem) % len(PALETTE)] if stem else GREY
