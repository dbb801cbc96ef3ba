"""IDs in files are exact, and no line of a list of them is lost."""

import io
import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from puprior import EstimateWarning, InputError
from puprior.files.reading import Forms
from puprior.files.source import Source, load

GENES = ["SEPT2", "Sept2", "nan", "007", "7", "SUM-1", "sp|P04637|P53", "a b", "c, d", "#9"]
LONG = [2**60 + at for at in range(10)]


def table(ids):
    return pd.DataFrame({"gene": ids, "x": np.arange(len(ids)) + 0.5})


def listed(path, ids=GENES):
    """The IDs of the rows that the list at ``path`` makes known positives."""
    data = path.with_name("data.csv")
    table(ids).to_csv(data, index=False)
    labeled = load(Source((path, data), id="gene"), Forms()).data.labeled
    return [each for each, is_known in zip(ids, labeled, strict=True) if is_known]


@given(
    st.lists(st.text("aAbB01", min_size=1, max_size=3), min_size=3, max_size=12, unique=True),
    st.sampled_from(["", "gene\n", "Gene\n\n", "# from the paper\n"]),
    st.sampled_from(["\n", "\r\n", " \n", "\n\n", ",\n"]),
    st.randoms(use_true_random=False),
)
def test_each_line_finds_its_row_or_is_named(tmp_path_factory, ids, header, ending, random):
    known = random.sample(ids, random.randint(1, len(ids) - 1))
    lines, absent = [*known], random.choice([[], ["2-Sep"], ["12345"]])
    for each in absent:
        lines.insert(random.choice([0, len(lines)]), each)
    path = tmp_path_factory.mktemp("list") / "known.txt"
    path.write_bytes((header.replace("\n", ending) + ending.join(lines) + ending).encode())
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert sorted(listed(path, ids)) == sorted(known)
    named = [str(each.message).partition("ignored: ")[2] for each in caught]
    assert named == [f"{each!r}." for each in absent]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("gene", GENES)
@pytest.mark.parametrize("lines", ["{}", "{}\nSEPT2\n", "gene\nSEPT2\n{}\n"])
def test_an_odd_id_names_its_own_row_alone(gene, lines, write):
    found = listed(write(lines.format(gene), "known.txt"))
    assert set(found) == {gene} | ({"SEPT2"} if "SEPT2" in lines else set())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line", ["SEPT2, 007", "SEPT2 007", '"SEPT2";"007"', '"SEPT2"\n"007"'])
def test_ids_may_stand_in_one_line_or_in_quotes(line, write):
    assert listed(write(line, "known.txt")) == ["SEPT2", "007"]


def test_a_list_may_have_remarks_beside_its_ids(write):
    assert listed(write("Source,Gene\na paper,007\n,SEPT2\n", "known.csv")) == ["SEPT2", "007"]
    with pytest.raises(InputError, match="lists no ID"):
        listed(write("gene\n", "known.csv"))


def test_an_id_that_is_spelled_another_way_is_named_beside_its_twin(write):
    with pytest.warns(EstimateWarning, match="1 of the 2 IDs.*'07' is not '007'"):
        assert listed(write("07\nSEPT2\n", "known.txt")) == ["SEPT2"]
    with pytest.raises(InputError, match="'sept2' is not 'SEPT2'"):
        listed(write("sept2\n", "known.txt"))


def test_the_first_cell_of_a_workbook_is_named_too(write):
    file = io.BytesIO()
    pd.Series(["2-Sep", "Sept2", 7]).to_excel(file, header=False, index=False, startcol=1)
    with pytest.warns(EstimateWarning, match="1 of the 3 IDs.*'2-Sep'"):
        assert listed(write(file.getvalue(), "known.xlsx")) == ["Sept2", "7"]


@pytest.mark.filterwarnings("error")
def test_the_name_of_a_parquet_column_is_no_id(write):
    content = pd.DataFrame({"1": pd.array([LONG[3], None], "Int64")}).to_parquet()
    assert listed(write(content, "known.parquet"), [1, *LONG]) == [LONG[3]]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs pipes that have a path")
def test_a_list_may_come_through_a_pipe(write):
    reading, writing = os.pipe()
    os.write(writing, b"SEPT2\n7\n")
    os.close(writing)
    files = Path(f"/dev/fd/{reading}"), write(table(GENES).to_csv(index=False))
    assert load(Source(files, id="gene"), Forms()).data.labeled.sum() == 2
    os.close(reading)


@pytest.mark.parametrize("ids", [["a", "A", "01", "1"], LONG[:4]], ids=["text", "long"])
@pytest.mark.parametrize("name", ["g", "at.g"])
def test_groups_are_told_apart_exactly(ids, name, tmp_path):
    cells = [*ids, *ids, None, None]
    columns = {"g": cells, "at": [{"g": each} for each in cells], "x": np.arange(10) + 0.5}
    parquet.write_table(pa.table(columns | {"known": [1, 0] * 5}), tmp_path / "data")
    data = load(Source((tmp_path / "data",), "known", group=name), Forms()).data
    assert data.groups.tolist() == [0, 1, 2, 3, 0, 1, 2, 3, 4, 5]


def test_ids_that_a_spreadsheet_has_shortened_are_refused(write):
    path = write("id,x,known\n1.15292E+18,0.5,1\n1.15292E+18,1.5,0\n")
    with pytest.raises(InputError, match=r"'1.15292E\+18' \(line 2\).*lose digits"):
        load(Source((path,), "known", id="id"), Forms())
