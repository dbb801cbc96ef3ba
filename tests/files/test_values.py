"""Numbers, dates and labels, cell by cell."""

from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puprior.base.errors import InputError
from puprior.data.columns.dates import read_dates
from puprior.data.columns.labels import read_labels
from puprior.data.columns.numbers import read_numbers
from puprior.files.reading import Forms
from puprior.files.source import Source, load

NUMBER_STYLES = [(",", "."), ("", "."), ("'", "."), (".", ","), ("", ","), ("\u00a0", ",")]
DATE_LAYOUTS = {
    "%Y-%m-%d %H:%M:%S": "day-first",
    "%d/%m/%Y %H:%M:%S": "day-first",
    "%m/%d/%Y %I:%M:%S %p": "month-first",
    "%d.%m.%Y, %H:%M:%S": "month-first",
    "%a, %d %b %Y %H:%M:%S GMT": "month-first",
}
MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, tzinfo=UTC)
)


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from(NUMBER_STYLES))
def test_formatted_numbers_are_read_back(cents, style):
    marks = str.maketrans(dict(zip(",.", style, strict=True)))
    cells = pd.Series([f"{amount / 100:,.2f}".translate(marks) for amount in cents])
    assert read_numbers(cells).settle().tolist() == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12.5%", "3 %"], [0.125, 0.03]),
        (["12 kg", "1.5kg", "3 g"], [12, 1.5, np.nan]),
        (["5k", "7k", "500"], [np.nan, np.nan, 500]),
        (["USD 5", "7-", "1e3", "\uff11\uff12"], [5, -7, 1000, 12]),
        (["1,23,456.5", "1,2,3"], [123456.5, np.nan]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["12,5", "12.5"], [12.5, 12.5]),
        (["inf", "1e99", "NULL", "2"], [np.nan, 1e99, np.nan, 2]),
        (["<1.5", "> 100", "<=4", "2"], [0.75, 101, 4, 2]),
        (["<=50K", ">50K"], [np.nan, np.nan]),
        (["Yes", "no", ""], [1, 0, np.nan]),
        (["12:30 am", "1:15 PM", "23:45:00"], [0.5, 13.25, 23.75]),
    ],
)
def test_written_numbers(cells, expected):
    np.testing.assert_array_equal(read_numbers(pd.Series(cells)).settle(), expected)


@settings(max_examples=25)
@given(st.lists(MOMENTS, min_size=1), st.sampled_from(list(DATE_LAYOUTS)))
def test_formatted_dates_are_read_back(moments, layout):
    cells = pd.Series([moment.strftime(layout) for moment in moments])
    seconds = read_dates(cells).settle([DATE_LAYOUTS[layout]]) * 86_400
    assert seconds == pytest.approx([moment.timestamp() for moment in moments], abs=1e-3)


@settings(max_examples=15)
@given(MOMENTS, st.integers(-720, 720))
def test_zones_are_moved_to_utc(moment, minutes):
    cells = pd.Series([moment.astimezone(timezone(timedelta(minutes=minutes))).isoformat()])
    assert read_dates(cells).settle() * 86_400 == pytest.approx([moment.timestamp()], abs=1e-3)


@pytest.mark.parametrize(
    ("cells", "positive"),
    [
        ([1.0, 0.0, 0.0], ()),
        ([True, False, False], ()),
        (["\N{CHECK MARK}", None, ""], ()),
        (["fraud", "unknown", "?"], ()),
        (["1,00", "0,00", "0,00"], ()),
        (["Fraud", "fine", "open"], ["fraud"]),
        ([2, 1, 0], ["2"]),
        (["0", "1", "1"], ["0"]),
    ],
)
def test_first_row_is_the_known_positive(cells, positive):
    assert read_labels(pd.Series(cells), positive).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("cells", "positive", "message"),
    [
        (["fraud", "fine"], (), "--positive"),
        ([1, 2], (), "--positive"),
        ([1, 0, -1], (), "--positive"),
        (["yes", "no"], ["fraud"], "but not 'fraud'"),
        ([0, 0], (), "no row is a known positive"),
        (["no", ""], (), "no row is a known positive"),
        ([1, 1], (), "every row is a known positive"),
    ],
)
def test_unclear_labels_are_refused(cells, positive, message):
    with pytest.raises(InputError, match=message):
        read_labels(pd.Series(cells, name="known"), positive)


def test_a_column_for_segments_is_read_as_the_features_are(write):
    def values(name, forms, other="7", **named):
        rows = f"01/02/2024;1,234;{other};1\n01/03/2024;999;8;0\n02/03/2024;5;9;0\n"
        path = write(f"day;amount;other;known\n{rows}")
        return load(Source((path,), "known", **named), forms).values(name)

    german, english = Forms("comma", "day-first"), Forms("point", "month-first")
    assert values("day", german).dt.month.tolist() == [2, 3, 3]
    assert values("day", english, score="other").dt.month.tolist() == [1, 1, 2]
    assert values("amount", english).tolist() == [1234, 999, 5]
    assert values("amount", Forms(dates="day-first"), "0,5").tolist() == [1.234, 999, 5]
    assert values("other", german, category=("other",)).dtype == "category"
