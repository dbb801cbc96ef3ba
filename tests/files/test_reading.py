import csv
import gzip
import io
import lzma
import pickle
import re
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from puprior.base.errors import InputError
from puprior.data import table
from puprior.files.delimited import read_delimited
from puprior.files.reading import read_table
from puprior.files.writing import write_csv

X = np.array([[0.5, 0, 2], [0, 0, 0], [1.5, 3.25, 0]])
S = np.array([1, 0, 0])


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "label"),
    [
        (saved(np.save, np.column_stack([X, S]).astype(">f4")), "4"),
        (saved(np.save, np.rec.fromarrays([*X.T, S], names="a,b,c,known")), "known"),
        (saved(np.savez_compressed, X=X, s=S), "s"),
    ],
    ids=["npy", "structured npy", "npz"],
)
def test_arrays_give_their_values(content, label, write, rows_of):
    rows = rows_of(write(content), label=label)
    assert rows.X.tolist() == X.tolist()
    assert rows.labeled.tolist() == [True, False, False]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_svmlight_stays_sparse_and_needs_no_label_flag(pack, write, rows_of):
    file = io.BytesIO()
    dump_svmlight_file(X[[1, 0, 2]], [-1, 1, -1], file, comment="made for a test")
    rows = rows_of(write(pack(file.getvalue())), label=None)
    assert rows.X.toarray().tolist() == X[[1, 0, 2]].tolist()
    assert rows.labeled.tolist() == [False, True, False]


def test_sparse_npz_gives_its_matrix(write):
    found = read_table(write(saved(sparse.save_npz, sparse.csc_matrix(X))))
    assert found.sparse.toarray().tolist() == X.tolist()


LOAD_FILE = "þDOCIDþ\x14þknownþ\r\nþA1þ\x14þ1þ\r\n"
REFUSED = {
    "empty": (b"", "is empty"),
    "header only": (b"a,known\n", "no rows of data"),
    "too many cells": (b"a,known\n1,0\n2,5,1\n", "Line 3 has 3 cells"),
    "open quote": (b'a,known\n1,0\n"2,1\n3,0\n', "Line 3 has a quotation mark"),
    "two labels": (b"known,a,known\n1,2,1\n", "2 columns are called 'known'"),
    "no such column": (b"a,knwon\n1,0\n", "Did you mean 'knwon'"),
    "only an ID": (b"id,known\n1,0\n2,1\n", "No column is left.*looks like an ID"),
    "cut gzip": (gzip.compress(b"a,known\n" * 99)[:-9], "cannot be read"),
    "cut parquet": (pd.DataFrame({"known": S}).to_parquet()[:-9], "cannot be read"),
    "cut workbook": (zipped("xl/workbook.xml", "<"), "cannot be read"),
    "other zip": (zipped("data.csv", "a,b"), "Unpack it"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel workbook"),
    "json": (b'[{"a": 1, "known": 0}]', "is JSON"),
    "pickle": (pickle.dumps(X), "is a pickle"),
    "pickle in npy": (saved(np.save, np.array([{}, {}])), "cannot be read"),
    "rds": (gzip.compress(b"X\n\0\0\0\3\0\4\3\1\0\3\5\0"), "R data file.*readRDS"),
    "RData": (lzma.compress(b"RDX3\nX\n\0\0\0\3"), r"R data file.*load\(FILE"),
    **{
        f"concordance in {name}": (LOAD_FILE.encode(name), "Concordance load file.*read_csv")
        for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16")
    },
    "stata": (saved(lambda file: pd.DataFrame(X).add_prefix("x").to_stata(file)), "read_stata"),
    "newer stata": (b"<stata_dta><header>", "read_stata"),
    "spss": (b"$FL2@(#) IBM SPSS STATISTICS", "read_spss"),
    "sas": (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "read_sas"),
    "feather": (saved(pd.DataFrame({"known": S}).to_feather), "read_feather"),
    "orc": (saved(pd.DataFrame({"known": S}).to_orc), "read_orc"),
    "ods": (zipped("content.xml", "<"), "OpenDocument.*save it as xlsx"),
    "bibtex": (b"% Encoding: UTF-8\n\n@article{a,\n title={b},\n}", "BibTeX.*export it as RIS"),
    "endnote": (b"%0 Journal Article\n%T a\n", "EndNote.*export it as RIS"),
    "pubmed xml": (b'<?xml version="1.0"?>\n<PubmedArticleSet>', "references in XML"),
    "json in utf-16": ('[{"a": 1, "known": 0}]'.encode("utf-16"), "is JSON"),
    "cube": (saved(np.save, np.zeros((2, 2, 2))), "shape"),
    "uneven npz": (saved(np.savez, X=X, s=S[:2]), "X has 3, s has 2"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
    "huge index": (b"1 999999999:1\n0 1:1\n", "more than 10,000,000 sparse columns"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_bad_file_is_refused_with_its_cause(kind, write, rows_of):
    content, message = REFUSED[kind]
    with pytest.raises(InputError, match=message):
        rows_of(write(content))


@pytest.mark.parametrize(
    "first", ["ORC", "ORCID", "BMI", "RDX2", "X", "A", "PT J", "TY", "PMID", "FN", "Obj", "@id"]
)
@pytest.mark.parametrize("separator", ",\t")
def test_a_header_is_not_taken_for_another_format(first, separator, write):
    content = f"{first},known\n1.5,1\n2.5,0\n".replace(",", separator)
    assert read_table(write(content), ["known"]).names.tolist() == [first, "known"]


def test_the_way_out_of_a_concordance_file_works(write):
    with pytest.raises(InputError) as caught:
        read_table(path := write(LOAD_FILE))
    call = re.search(r"pandas.read_csv\(.*?\)", str(caught.value))[0]
    assert eval(call, {"pandas": pd, "FILE": path}).to_dict("list") == {
        "DOCID": ["A1"],
        "known": ["1"],
    }


@pytest.mark.parametrize(
    ("what", "content"),
    [
        ("bytes in a line", gzip.compress(b"0" * 5000)),
        ("bytes", gzip.compress(b"1 1:1\n" * 500)),
        ("bytes", gzip.compress(saved(np.save, np.zeros(500)))),
        ("bytes", zipped("xl/workbook.xml", "0" * 5000)),
        ("rows", b"a\n" + b"1\n" * 500_000),
        ("rows", pd.DataFrame({"a": range(500)}).to_parquet()),
        ("columns", pd.DataFrame(np.eye(2, 500)).to_parquet()),
        ("cells", saved(np.save, np.zeros((200, 4)))),
    ],
    ids=["line", "svmlight", "npy", "xlsx", "csv rows", "parquet rows", "columns", "cells"],
)
def test_size_limits_also_hold_after_unpacking(what, content, write, monkeypatch):
    monkeypatch.setitem(table.LIMITS, what, 400)
    with pytest.raises(InputError, match=f"more than 400 {what}"):
        read_table(write(content))


CELLS = st.text(st.sampled_from('ab1.,;\t"\n é'), max_size=5).map(lambda cell: f"x{cell}y")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_cells_come_back_as_they_were_written(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "known"), *rows])
    frame = read_delimited(io.StringIO(file.getvalue(), ""), ["known"]).sample
    assert list(frame.itertuples(index=False, name=None)) == rows


@pytest.mark.filterwarnings("ignore::puprior.base.errors.EstimateWarning")
@given(st.text(st.sampled_from('ab10.,;\t"\n\r \0'), max_size=30))
def test_any_text_gives_a_table_or_a_message(text):
    with suppress(InputError):
        assert read_delimited(io.StringIO(text, ""), []).names.is_unique


def test_written_cells_are_never_formulas(tmp_path):
    cells = ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1", " =1", "\uff1d1", "=a\nb"]
    plain = ["-12.5", "+4912345", "007", "a=b", "-", "é\rx"]
    write_csv(tmp_path / "out.csv", pd.DataFrame({"=name": cells + plain}))
    written = (tmp_path / "out.csv").read_bytes().decode("utf-8-sig")
    found = [row[0] for row in csv.reader(io.StringIO(written, newline=""))]
    assert found == ["'" + cell for cell in ["=name", *cells]] + plain
