"""A chart as SVG. Importing Matplotlib alone takes longer than all the rest of a report."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.arrays import Floats
from puprior.report.chart import BAND_OPACITY, SCALES, Axis, Band, Bars, Chart, Line

WIDTH, HEIGHT = 324, 238
LEFT, RIGHT, TOP, BOTTOM = 55, 302, 28, 204
"""The edges of the plotting area."""
LETTER, KEY = 4.7, 26
"""The width of a letter of the legend, at most; and that of a key with the gaps around it."""
_DASHES = {"solid": "none", "dashed": "5 2.5", "dotted": "1.5 2.5"}


def to_svg(chart: Chart) -> str:
    x, y = chart.x, chart.y
    across, up = _placed(x, [*x.ticks], LEFT, RIGHT), _placed(y, [*y.ticks], BOTTOM, TOP)
    frame = [f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"]
    frame += [
        *(f"M{at:.1f} {BOTTOM}v3.5" for at in across),
        *(f"M{LEFT} {at:.1f}h-3.5" for at in up),
    ]
    # A line along an edge keeps its full width.
    area = f'x="{LEFT - 1}" y="{TOP - 1}" width="{RIGHT - LEFT + 2}" height="{BOTTOM - TOP + 2}"'
    parts = [
        f'<clipPath id="area"><rect {area}/></clipPath><g clip-path="url(#area)">',
        *(f'<polyline points="{_points(mark, x, y)}" {_paint(mark)}/>' for mark in chart.marks),
        f'</g><path d="{"".join(frame)}" fill="none" stroke="black" stroke-width="0.8"/>',
        *(_text(text, at, BOTTOM + 15) for at, text in zip(across, x.ticks.values(), strict=True)),
        *(
            _text(text, LEFT - 6, at + 3.5, "end")
            for at, text in zip(up, y.ticks.values(), strict=True)
        ),
        _text(x.title, (LEFT + RIGHT) / 2, HEIGHT - 5),
        f'<g transform="rotate(-90)">{_text(y.title, -(TOP + BOTTOM) / 2, 10)}</g>',
        f'<g font-size="9">{_legend([mark for mark in chart.marks[::-1] if mark.label])}</g>',
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-size="10" '
        f'font-family="Helvetica, Arial, sans-serif">{"".join(parts)}</svg>'
    )


def _placed(axis: Axis, values: ArrayLike, start: float, end: float) -> Floats:
    scale = SCALES[axis.scale][0]
    low, high = scale(np.array([axis.low, axis.high], float))
    return start + (end - start) * (scale(np.asarray(values, float)) - low) / (high - low)


def _points(mark: Line | Band | Bars, x: Axis, y: Axis) -> str:
    if isinstance(mark, Bars):
        outline = mark.edges.repeat(2), np.r_[0, mark.heights.repeat(2), 0]
    elif isinstance(mark, Band):
        along, low, high = np.broadcast_arrays(mark.x, mark.low, mark.high)
        outline = np.r_[along, along[::-1]], np.r_[low, high[::-1]]
    else:
        outline = np.asarray(mark.x), np.asarray(mark.y)
    across, up = _placed(x, outline[0], LEFT, RIGHT), _placed(y, outline[1], BOTTOM, TOP)
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, up, strict=True))


def _paint(mark: Line | Band | Bars) -> str:
    if isinstance(mark, Band):
        return f'fill="{mark.color}" opacity="{BAND_OPACITY}"'
    if isinstance(mark, Bars) and mark.is_filled:
        return f'fill="{mark.color}"'
    line = mark if isinstance(mark, Line) else Line([], [], mark.color)
    stroke = f'stroke-width="{line.width}" stroke-dasharray="{_DASHES[line.style]}"'
    return f'fill="none" stroke="{line.color}" stroke-linejoin="round" {stroke}'


def _legend(marks: list[Line | Band | Bars]) -> str:
    """In one line above the chart, where no data can lie under it."""
    widths = [KEY + LETTER * len(mark.label) for mark in marks]
    starts, parts = (WIDTH - sum(widths)) / 2 + np.cumsum([0, *widths]), []
    for at, mark in zip(starts, marks, strict=False):
        shape = "14h13" if isinstance(mark, Line) else "11h13v6h-13z"
        parts += [
            f'<path d="M{at:.1f} {shape}" {_paint(mark)}/>',
            _text(mark.label, at + 17, 17, "start"),
        ]
    return "".join(parts)


def _text(text: str, x: float, y: float, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
