"""Charts as SVG: every value stands where its axis says."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior.report.chart import Axis, Band, Bars, Chart, Line
from puprior.report.svg import BOTTOM, LEFT, RIGHT, TOP, to_svg


def shapes(chart):
    """The corners of each mark, as shares of the plotting area."""
    lines = ElementTree.fromstring(to_svg(chart)).findall(".//{*}polyline")
    points = (np.array([p.split(",") for p in line.get("points").split()], float) for line in lines)
    return [
        ((each - [LEFT, BOTTOM]) / [RIGHT - LEFT, TOP - BOTTOM]).round(2).tolist()
        for each in points
    ]


def test_marks_stand_where_their_scales_put_them():
    x, y = Axis("x", 1, 100, {}, "log"), Axis("y", 0, 16, {}, "root")
    marks = Line([1, 10], [4, 16], "red"), Band([10, 100], 0, [1, 4], "red")
    line, band, bars = shapes(Chart([*marks, Bars(np.array([1, 10]), np.array([9]), "red")], x, y))
    assert line == [[0, 0.5], [0.5, 1]]
    assert band == [[0.5, 0], [1, 0], [1, 0.5], [0.5, 0.25]]
    assert bars == [[0, 0], [0, 0.75], [0.5, 0.75], [0.5, 0]]


def test_text_stays_text():
    axis = Axis.of("<b> & co", 0, 1)
    page = ElementTree.fromstring(to_svg(Chart([Line([0], [0], "red", "a < b")], axis, axis)))
    assert {"<b> & co", "a < b"} <= {*page.itertext()}


@given(st.floats(-1e3, 1e3), st.floats(1e-2, 1e9) | st.just(0))
def test_ticks_are_few_inside_and_say_their_place(low, width):
    axis = Axis.of("", round(low, 3), round(low, 3) + width)
    margin = 1e-6 * (axis.high - axis.low)
    assert 2 <= len(axis.ticks) <= 7
    for place, text in axis.ticks.items():
        assert axis.low - margin <= place <= axis.high + margin
        assert float(text) == pytest.approx(place, rel=1e-5)


def test_counts_are_whole_and_shares_are_percent():
    assert [*Axis.of("", 0, 2.1, "rows").ticks.values()] == ["0", "1", "2"]
    assert [*Axis.of("", 0, 0.015, "%").ticks.values()] == ["0%", "0.5%", "1%", "1.5%"]
