"""A chart as plain values. The report draws it as SVG, and ``plot`` with Matplotlib."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.arrays import Floats

# From Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREY, LIGHT = "#0072b2", "#d55e00", "#6b7280", "#d5d9df"
BAND_OPACITY = 0.15

Scale = Callable[[Floats], Floats]
SCALES: dict[str, tuple[Scale, Scale]] = {
    "linear": (np.asarray, np.asarray),
    "root": (lambda values: np.sqrt(np.abs(values)), np.square),
    "log": (np.log, np.exp),
}
"""Each with its inverse."""


class Line(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    color: str
    label: str = ""
    style: Literal["solid", "dashed", "dotted"] = "solid"
    width: float = 1.5


class Band(NamedTuple):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    color: str
    label: str = ""


class Bars(NamedTuple):
    edges: Floats
    heights: Floats
    color: str
    label: str = ""
    is_filled: bool = True


class Axis(NamedTuple):
    """``ticks`` has the text at each place."""

    title: str
    low: float
    high: float
    ticks: dict[float, str]
    scale: str = "linear"

    @classmethod
    def of(cls, title: str, low: float, high: float, unit: Literal["", "%", "rows"] = "") -> Self:
        """With up to seven round ticks."""
        size = max(abs(low), abs(high)) or 1
        high = high if high - low > 1e-9 * size else low + size
        rough = max((high - low) / 6, unit == "rows")
        power = 10 ** np.floor(np.log10(rough))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough * (1 - 1e-9))
        places = step * np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9) + 0.0
        shown = places * (100 if unit == "%" else 1)
        texts = (f"{v:,.0f}" if unit == "rows" else f"{v:.6g}{unit}" for v in shown)
        return cls(title, low, high, dict(zip(places.tolist(), texts, strict=True)))


class Chart(NamedTuple):
    """Later marks lie on top of earlier ones."""

    marks: Sequence[Line | Band | Bars]
    x: Axis
    y: Axis
