import pandas as pd
import pytest

from puprior.data.columns.cells import exact_ids

LONG = 2**60 + 1


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Series(["a", "A", "007", "7", "7.0", "NA", "None", "null", "-", "a  b", "x."]), None),
        (pd.Series([" a\u00a0", "\ufeffb", "", " ", None]), ["a", "b", "", "", ""]),
        (pd.Series([7.0, 7.5, None]), ["7", "7.5", ""]),
        (pd.Series([LONG, None], dtype="Int64"), [str(LONG), ""]),
        (pd.Series([LONG, None], dtype="int64[pyarrow]"), [str(LONG), ""]),
        (pd.Series([LONG, None, "x"], dtype=object), [str(LONG), "", "x"]),
        (pd.Series(pd.Categorical.from_codes([0, -1], [LONG])), [str(LONG), ""]),
        (pd.Series([b"\xff\x01", b"\xfe\x01", b"ab"]), ["\\xff\x01", "\\xfe\x01", "ab"]),
    ],
)
def test_ids_keep_every_character_but_the_spaces_around_them(column, expected):
    assert exact_ids(column).tolist() == (expected or column.tolist())
