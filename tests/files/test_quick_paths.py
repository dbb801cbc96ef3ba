"""Each quick way through a large file gives what the slow, plain way gives."""

import csv
import io
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from puprior.base.arrays import by_columns, side_by_side
from puprior.base.parallel import ahead, thread_stream
from puprior.data import table
from puprior.data.columns.cells import MISSING, TEXT, tidy
from puprior.data.columns.words import count_words
from puprior.data.encoder import Encoder, Files
from puprior.files import delimited, writing
from puprior.files.reading import Forms, read_table
from puprior.files.splitting import split_lines
from puprior.files.writing import write_csv


def texts(rng, pieces, count, longest=4):
    return ["".join(rng.choice(pieces, rng.integers(longest + 1))) for _ in range(count)]


def test_arrow_splits_lines_as_the_csv_module_does_or_not_at_all():
    pieces = np.array(
        ["a", "é", " ", ",", ",", '"', '""', '"a"', "\n", "\r\n", "\r", "\0", "\ufeff"], object
    )
    split = 0
    for text in texts(np.random.default_rng(0), pieces, 8000, 7):
        lines = io.StringIO(text, "").readlines()
        for width in 1, 2:
            if found := split_lines(lines, width, ","):
                split += 1
                rows = [list(row.values()) for row in found.to_pylist()]
                assert rows == list(csv.reader(lines, strict=True)), text
    assert split > 500


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("chunk_cells", [200, 10_000])
def test_odd_lines_among_regular_ones_keep_their_cells_and_numbers(
    tmp_path, monkeypatch, jobs, chunk_cells
):
    monkeypatch.setattr(table, "BATCH_ROWS", (250, 250))
    monkeypatch.setattr(delimited, "_CHUNK_CELLS", chunk_cells)
    lines = ["id,size,note", *(f'{at},{at / 8},"a, ""b"""' for at in range(2000))]
    lines[250], lines[700], lines[1300] = '1,2,"two\nlines"', "", '3,4,5" nails'
    (path := tmp_path / "data.csv").write_text(text := "\n".join(lines))
    reader = csv.reader(io.StringIO(text, ""))
    _, *expected = [[reader.line_num - row[2].count("\n"), *row] for row in reader if row]
    found = pd.concat(read_table(path, ["id"], Forms(jobs=jobs)).batches())
    assert found.reset_index().to_numpy().tolist() == expected


def test_cells_are_written_as_the_csv_module_writes_them_but_for_formulas(tmp_path):
    rng = np.random.default_rng(0)
    stocks = ["1", ".", "-", "/"], ["1", "."], ["a", "1", *'-+=@ \t",\n\u00a0\uff1d']
    columns = [texts(rng, stocks[at % 3], 5) for at in range(450)]

    def escaped(cell):
        is_number = re.fullmatch(r"\s*([-+][0-9.,]+|-+)\s*", cell)
        return "'" * bool(re.match(r"\t|\s*[-=+@\uff1d]", cell) and not is_number) + cell

    write_csv(tmp_path / "out.csv", pd.DataFrame(dict(enumerate(columns))))
    rows, expected = zip(*columns, strict=True), io.StringIO()
    csv.writer(expected).writerows([range(450), *(map(escaped, row) for row in rows)])
    assert (tmp_path / "out.csv").read_bytes().decode("utf-8-sig") == expected.getvalue()


@pytest.mark.parametrize("block", [2, 7, 1000])
def test_a_late_accent_puts_the_mark_before_all_earlier_rows(monkeypatch, block):
    monkeypatch.setattr(writing, "_IN_MEMORY", block)
    parts = [pd.DataFrame({"a": cells}) for cells in (["one", "two"], ["é"], ["ü"])]
    writing.write_lines(file := io.BytesIO(), ["a"], (writing.csv_lines([part]) for part in parts))
    assert file.getvalue() == "a\r\none\r\ntwo\r\né\r\nü\r\n".encode("utf-8-sig")


def test_text_is_tidied_and_counted_as_cell_by_cell():
    rng = np.random.default_rng(0)
    for pieces in [["Ab", "na", "c", " ", "-"], ["Ab", "É", "\uff21", " ", "\t"]] * 50:
        cells = texts(rng, pieces, 3)
        column = pd.Series(["cut off", *cells, None], dtype=TEXT).iloc[1:]
        plain = [" ".join(unicodedata.normalize("NFKC", c).lower().split()) for c in [*cells, ""]]
        plain = ["" if cell in MISSING else cell for cell in plain]
        assert tidy(column).fillna("").tolist() == plain
        counts, words = count_words(column)
        expected = [[re.findall(r"\w\w+", cell).count(word) for word in words] for cell in plain]
        assert counts.toarray().tolist() == expected
        assert set(words) == set(re.findall(r"\w\w+", " ".join(plain)))


@pytest.mark.parametrize("n_rows", [300, 3000])
def test_features_depend_neither_on_threads_nor_on_reading_twice(tmp_path, monkeypatch, n_rows):
    monkeypatch.setattr(table, "BATCH_ROWS", (300, 300))
    rng = np.random.default_rng(0)
    columns = {
        "size": rng.normal(size=n_rows).round(3),
        "dose": rng.choice(["<0,5", "1,25", "1.000", "", "7"], n_rows),
        "day": rng.choice(["13/01/2024", "02/03/2024"], n_rows),
        "shop": rng.choice([f"shop-{at}" for at in range(50)], n_rows),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path / "data.csv", index=False)
    files, quick = Files({path: read_table(path)}), Encoder(n_jobs=2)
    found, expected = quick.encode(files, quick.learn(files)), Encoder().fit(files).encode(files)
    np.testing.assert_array_equal(found.X[:], expected.X[:])
    np.testing.assert_array_equal(found.levels, expected.levels)


def test_matrices_are_joined_and_summarised_as_if_whole():
    X = np.random.default_rng(0).choice([0, 0, 1.5, -2, np.nan], (9, 1100))
    joined = side_by_side([X[:, :2], X[:, 2:3], sparse.csr_matrix(X[:, 3:9]), X[:, 9:]])
    np.testing.assert_array_equal(joined.toarray(), X)
    assert joined.nnz == np.count_nonzero(X)
    np.testing.assert_array_equal(by_columns(lambda part: part[:2], X), X[:2])


@pytest.mark.parametrize("jobs", [1, 3])
def test_streams_keep_their_order_and_pass_errors_on(jobs):
    assert list(thread_stream(str, ahead(range(20), jobs), jobs)) == [*map(str, range(20))]
    with pytest.raises(ValueError, match="x"):
        list(ahead(thread_stream(int, "12x4", jobs), jobs))
