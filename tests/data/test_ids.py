import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from puprior import InputError
from puprior.data.columns.cells import exact_ids
from puprior.data.columns.ids import read_ids
from puprior.inputs import read_inputs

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


IDS = [LONG + at // 2 for at in range(400)] + [None, None]
X, S = np.random.default_rng(0).normal(size=402), np.arange(402) < 100
GROUPS = [at // 2 for at in range(400)] + [200, 201]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"x": X, "g": pd.array(IDS, "Int64")}),
        pd.DataFrame({"x": X, "g": pd.array(IDS, "uint64[pyarrow]")}),
        pd.DataFrame({"x": X, "g": pd.Categorical(pd.array(IDS, "Int64"))}),
        pl.DataFrame({"x": X, "g": IDS}),
        pa.table({"x": X, "g": IDS}),
    ],
    ids=["nullable", "arrow-backed", "categorical", "polars", "arrow"],
)
def test_long_ids_with_a_gap_keep_their_groups(frame):
    for groups in "g", frame["g"]:
        data = read_inputs(frame, S, groups=groups).data
        assert (data.groups.tolist(), data.names) == (GROUPS, ("x",))
    assert read_inputs(X, S, groups=IDS).data.groups.tolist() == GROUPS


def test_ids_that_were_rounded_into_each_other_are_refused():
    with pytest.raises(InputError, match=r"lose digits.*Read the column as text"):
        read_inputs(X, S, groups=np.array(IDS, float))


def test_a_spelling_of_missing_is_an_id_unless_rows_share_it():
    found = read_ids(pd.Series(["nan", "NA", "NA", "a", "a", "1e+05", "1e+05", "2.31E+19"]))
    assert found.tolist() == ["nan", "", "", "a", "a", "1e+05", "1e+05", "2.31E+19"]
