"""Files of many batches, and folders of parts. The batches are made small for that."""

import gzip

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from scipy import sparse

from puprior import EstimateWarning, InputError
from puprior.base import spool, stored
from puprior.data import table
from puprior.files.reading import Forms, read_table
from puprior.files.source import Source, load
from puprior.files.writing import write_csv

N = 6000


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", (500, 500))
    monkeypatch.setattr(stored, "BLOCK_ROWS", 300)


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    columns = {
        "id": [f"r{at}" for at in range(N)],
        "x": rng.normal(size=N).round(4),
        "town": rng.choice(["Bonn", "Graz, Styria", "two\nlines"], N),
        "known": rng.integers(2, size=N),
    }
    return pd.DataFrame(columns)


def assert_holds(path, frame):
    rows = load(Source((path,), "known", id="id"), Forms())
    assert rows.tables[0].is_large
    assert isinstance(rows.data.X, stored.StoredMatrix)
    expected = np.c_[frame.x, pd.get_dummies(frame.town)]
    np.testing.assert_array_equal(stored.in_memory(rows.data.X, ""), expected)
    np.testing.assert_array_equal(rows.data.labeled, frame.known)
    assert pd.concat(rows.batches()).id.tolist() == frame.id.tolist()
    assert rows.take(np.array([5999, 3, 700])).id.tolist() == ["r5999", "r3", "r700"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["csv", "gzip", "parquet"])
def test_a_large_file_gives_every_row(form, frame, write):
    text = frame.to_csv(index=False).encode()
    content = {"csv": text, "gzip": gzip.compress(text), "parquet": frame.to_parquet()}[form]
    assert_holds(write(content), frame)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_folder_gives_the_rows_of_its_parts(form, frame, tmp_path):
    (tmp_path / "_SUCCESS").touch()
    for at, part in enumerate(
        [frame[:10], frame[10:10], frame[10:4000], frame[4000:].iloc[:, ::-1]]
    ):
        getattr(part, f"to_{form}")(tmp_path / f"part-{at}", index=False)
    assert_holds(tmp_path, frame)
    getattr(frame.drop(columns="x"), f"to_{form}")(tmp_path / "part-9", index=False)
    with pytest.raises(InputError, match="part-9 is not a table with the columns of part-0"):
        read_table(tmp_path)


def test_a_column_in_the_folders_names_is_kept(frame, tmp_path):
    frame.to_parquet(tmp_path / "parts", partition_cols=["known"], index=False)
    rows = load(Source((tmp_path / "parts",), "known", id="id"), Forms())
    assert set(rows.column("id")[rows.data.labeled]) == set(frame.id[frame.known == 1])


def test_folder_names_may_hold_spaces_nulls_and_leading_zeros(frame, tmp_path):
    given = frame.assign(known=np.where(frame.known, "fraud", None))
    given["post code"] = np.where(frame.x > 0, "007", "north coast/isles")
    given.to_parquet(tmp_path / "parts", partition_cols=["post code", "known"], index=False)
    found = pd.concat(read_table(tmp_path / "parts").batches()).set_index("id").loc[frame.id]
    assert found["post code"].tolist() == given["post code"].tolist()
    assert found.known.isna().tolist() == given.known.isna().tolist()


def test_a_counting_index_and_gaps_in_whole_numbers_survive_the_batches(write):
    given = pd.DataFrame({"n": pd.array([2**60 + 1] * 1999 + [None], "Int64")})
    found = read_table(write(given.set_axis(pd.RangeIndex(7, 4007, 2, name="id")).to_parquet()))
    assert found.column("id").tolist() == list(range(7, 4007, 2))
    assert found.column("n").tolist() == given.n.tolist()


def test_an_index_that_pandas_lost_in_the_parts_is_not_invented(frame, tmp_path):
    given = frame.drop(columns="id").set_axis(pd.RangeIndex(1, N + 1, name="id"))
    given.to_parquet(tmp_path / "parts", partition_cols=["known"])
    with pytest.raises(InputError, match=r"'id' was the index.*reset_index"):
        load(Source((tmp_path / "parts",), "known", id="id"), Forms())
    assert read_table(tmp_path / "parts").names.tolist() == ["x", "town", "known"]


@pytest.mark.parametrize("index", [pd.RangeIndex(3), pd.Index([5, 1, 2]), pd.Index([*"abc"])])
def test_an_index_that_is_a_column_too_is_read_once(index, write):
    given = pd.DataFrame({"id": index, "x": 0.5}, index.rename("id"))
    found = read_table(write(given.to_parquet())).sample
    assert found.to_dict("list") == given.to_dict("list")


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("_delta_log/00000000000000000001.json", "Delta Lake"),
        ("orders/_delta_log/00000000000000000001.json", "Delta Lake"),
        ("metadata/v2.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
    ],
)
def test_a_table_that_keeps_its_old_files_is_refused_by_its_name(log, name, frame, tmp_path):
    frame.to_parquet(tmp_path / "old.parquet")
    (tmp_path / log).parent.mkdir(parents=True)
    (tmp_path / log).write_text("{}")
    with pytest.raises(InputError, match=f"{name} table.*Save the table"):
        read_table(tmp_path)


@pytest.mark.filterwarnings("ignore:Skipped .*part-0, which is empty")
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\r\n",
        gzip.compress(b""),
        b"other,names\n",
        pd.DataFrame().to_parquet(),
        pd.DataFrame({"id": [], "x": [], "town": [], "known": []}).to_parquet(),
    ],
    ids=["no bytes", "a line end", "gzip", "a header", "no columns", "other types"],
)
def test_an_empty_part_adds_nothing(content, frame, write, tmp_path):
    write(content, "part-0")
    with pytest.raises(InputError, match="It is empty"):
        read_table(tmp_path)
    frame.to_parquet(tmp_path / "part-1")
    assert_holds(tmp_path, frame)


@pytest.mark.parametrize("blank", [0, 1])
def test_a_column_may_be_without_values_in_one_part(blank, frame, tmp_path):
    for at, part in enumerate([frame[:3000], frame[3000:]]):
        (part.assign(town=np.nan) if at == blank else part).to_parquet(tmp_path / f"part-{at}")
    rows = load(Source((tmp_path,), "known", id="id"), Forms())
    assert rows.column("town").isna().sum() == 3000
    assert "town = bonn" in rows.data.names


@pytest.mark.parametrize("size", [400, N])
@pytest.mark.parametrize("drop", [(), ("tags", "nested")])
def test_maps_are_read_as_lists_of_their_entries(size, drop, frame, tmp_path):
    kind = pa.map_(pa.string(), pa.int64())
    maps = [{f"k{k}": 1 for k in (at % 7, at % 11, at % 13)} if at % 9 else None for at in range(N)]
    given = pa.Table.from_pandas(frame).append_column("tags", pa.array(maps, kind))
    given = given.append_column("nested", pa.array([[each] for each in maps], pa.list_(kind)))
    parquet.write_table(given[:size], tmp_path / "data.parquet")
    rows = load(Source((tmp_path / "data.parquet",), "known", id="id", drop=drop), Forms())
    assert len(rows.data.labeled) == size
    assert ("tags: k3=1" in rows.data.names) == (not drop)
    write_csv(tmp_path / "out.csv", rows.take(np.array([1, 9])))
    assert pd.read_csv(tmp_path / "out.csv").tags.isna().tolist() == [False, True]


def test_faults_are_added_up_and_placed_by_their_line(write, rows_of):
    lines = [f"{at}.25,{at % 2}" for at in range(N)]
    lines[3000], lines[5500], lines[4000] = "oops,1", "again,0", "1.5"
    with pytest.warns(EstimateWarning) as caught:
        rows = rows_of(write("\n".join(["x,known", *lines, "Total,3000"])))
    messages = " ".join(str(each.message) for each in caught)
    assert "2 of 6,000 cells cannot be read as a number, first 'oops' (line 3002)" in messages
    assert "1 of 6,000 rows have fewer cells than the header, first line 4002" in messages
    assert len(rows.labeled) == N


def test_one_odd_answer_does_not_spoil_its_batch(write, rows_of):
    lines = [f"{'yes' if at % 3 else 'no'},{at % 2}" for at in range(N)] + ["maybe,0"]
    with pytest.warns(EstimateWarning, match="1 of 6,001 cells"):
        X = rows_of(write("\n".join(["paid,known", *lines]))).X[:]
    assert np.nansum(X) == 4000


def test_batches_of_ambiguous_dates_follow_the_rest_of_the_file(write, rows_of):
    days = ["02/01/2024"] * 3000 + ["13/01/2024"] * 3000
    X = rows_of(write("at,known\n" + "".join(f"{d},{at % 2}\n" for at, d in enumerate(days)))).X[:]
    assert set(X[:, 0]) == {0, 11}


def test_a_notation_that_only_a_late_row_shows_is_asked_for(write, rows_of):
    lines = [f"1.{at % 900 + 100};{at % 2}" for at in range(N)] + ["2,5;0"]
    path = write("\n".join(["x;known", *lines]))
    with pytest.raises(InputError, match="--decimal comma"):
        rows_of(path)
    assert rows_of(path, decimal="comma").X[np.array([0, N])].tolist() == [[1100], [2.5]]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_sorting_on_disk_is_taking_in_memory(sizes, random):
    values = np.arange(sum(sizes)).astype(str)
    order = np.array(random.sample(range(len(values)), len(values)), int)
    parts = np.split(values, np.cumsum(sizes)[:-1])
    tables = [pa.table({"value": pa.array(part, pa.string())}) for part in parts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "SORTED_BYTES", 100)
        found = pa.concat_tables(spool.reordered(tables, order))["value"].to_pylist()
    assert found == values[order].tolist()


@given(st.lists(st.integers(0, 999), max_size=20), st.booleans())
def test_a_stored_matrix_gives_the_rows_of_the_plain_one(rows, is_sparse):
    X = sparse.random(1000, 5, 0.3, "csr", random_state=0).toarray()
    X[::7, 2], rows = np.nan, np.array(rows, int)
    found = stored.StoredMatrix([X[:450], sparse.csr_matrix(X[450:])], 5, is_sparse)
    found = found.beside(X[:, :1])
    taken = found[rows].toarray() if is_sparse else found[rows]
    np.testing.assert_array_equal(taken, np.c_[X, X[:, 0]][rows])
