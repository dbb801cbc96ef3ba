"""A row that two parts of a folder bring counts once, and rows that are equal by chance stay."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior import EstimateWarning, InputError
from puprior.data import table
from puprior.files.reading import read_table

RNG = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {
        "id": [f"r{at}" for at in range(600)],
        "flag": RNG.integers(2, size=600),
        "town": RNG.choice(["Bonn", "Graz", "Lyon"], 600),
        "x": RNG.normal(size=600).round(6),
        "known": RNG.integers(2, size=600),
    }
)
DISCRETE = ROWS[["flag", "town", "known"]]


def read(folder, parts, id=None):
    for at, part in enumerate(parts):
        part.to_csv(folder / f"{at:03}.csv", index=False)
    return pd.concat(read_table(folder, ["known"], id=id, label="known").batches())


@pytest.mark.filterwarnings("ignore:.*in an earlier part too")
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 20)), min_size=1, max_size=4))
def test_parts_that_overlap_give_each_id_once(tmp_path_factory, spans):
    parts = [ROWS[start : start + size + 1] for start, size in spans]
    found = read(tmp_path_factory.mktemp("parts"), parts, "id")
    assert found.id.tolist() == pd.concat(parts).id.unique().tolist()


@pytest.mark.parametrize("batch", [50, 5000])
@pytest.mark.parametrize("rows", [ROWS, ROWS.drop(columns="id"), DISCRETE], ids=list("abc"))
def test_a_copy_of_a_part_adds_nothing(rows, batch, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", (batch, batch))
    rows[300:].to_csv(tmp_path / "001.csv.gz", index=False)
    with pytest.warns(EstimateWarning, match=r"300 rows of '001.csv.gz' are in an earlier"):
        found = read(tmp_path, [rows[:300], rows[300:]])
    assert found.town.tolist() == rows.town.tolist()


def test_an_overlap_is_seen_without_ids_and_across_types(tmp_path):
    rows = ROWS.drop(columns="id")
    rows[:400].to_parquet(tmp_path / "a", index=False)
    rows[300:].astype({"flag": float}).to_parquet(tmp_path / "b", index=False)
    with pytest.warns(EstimateWarning, match="100 rows of 'b' are in an earlier part"):
        assert read_table(tmp_path).column("x").tolist() == rows.x.tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [4, 30, 300])
@pytest.mark.parametrize("id", [None, "town"])
def test_rows_that_are_equal_by_chance_stay(size, id, tmp_path):
    parts = [DISCRETE[at : at + size] for at in range(0, 600, size)]
    assert len(read(tmp_path, parts, id)) == 600


@pytest.mark.filterwarnings("error")
def test_an_id_may_have_other_rows_in_other_parts(tmp_path):
    assert len(read(tmp_path, [ROWS, ROWS.assign(x=ROWS.x + 1)], "id")) == 1200


def test_a_row_that_comes_with_two_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"'r\d+' is in both 000.csv and 001.csv.*'known'"):
        read(tmp_path, [ROWS.assign(known=0), ROWS], "id")
