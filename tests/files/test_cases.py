"""Files that are easy to misread. Those in cases/ are generated, and have 74 and 426 rows."""

import io
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from pytest import approx
from sklearn.metrics import roc_auc_score

from puprior import EstimateWarning, InputError, PUExtraTrees, estimate_prior
from puprior.data.columns.kinds import Number
from puprior.data.encoder import Encoder
from puprior.files.reading import Forms, read_table
from puprior.files.source import Source, load

CASES = Path(__file__).parent / "cases"
BASE = pd.read_csv(CASES / "base.csv")


def loaded(*names, label="known", **source):
    return load(Source(tuple(CASES / name for name in names), label, **source), Forms()).data


def assert_is_base(data):
    columns = [data.names.index(name) for name in ("f1", "f2", "f3")]
    np.testing.assert_array_equal(data.X[:, columns], BASE[["f1", "f2", "f3"]])
    np.testing.assert_array_equal(data.labeled, BASE.known)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name",
    ["tsv_stray_quotes.tsv", "r_write_table.tsv", "comments_150.tsv", "workbook_other_path.xlsx"],
)
def test_the_file_gives_the_rows_of_the_clean_one(name):
    assert_is_base(loaded(name, category=("chrom",) * ("comments" in name)))


@pytest.mark.parametrize(
    ("name", "message"), [("hash_footer.csv", "1 comments"), ("notes_below.xlsx", "a remark")]
)
def test_notes_below_the_table_are_no_rows(name, message):
    with pytest.warns(EstimateWarning, match=message):
        assert_is_base(loaded(name, id="gene"))


@pytest.mark.parametrize("name", ["r_write_table.tsv", "r_rownames_subset.csv"])
def test_row_names_are_no_feature(name):
    assert loaded(name).names == ("f1", "f2", "f3")


def test_numpys_hash_before_the_header_shifts_no_name(write, rows_of):
    data = loaded("savetxt_shift.txt")
    assert (data.names, data.labeled.sum()) == (("f1", "coastal", "f2"), 74)
    assert rows_of(write("# known,x\n1,0.5\n0,0.25\n")).X.tolist() == [[0.5], [0.25]]


def test_words_without_a_header_lose_no_row(write):
    with pytest.warns(EstimateWarning, match="called 1, 2"):
        assert np.bincount(loaded("headerless_words.data", label="4").labeled).tolist() == [426, 74]
    assert len(read_table(write("red,cat\nblue,dog\n"), (), Forms(no_header=True))) == 2


def test_a_list_of_ids_names_the_labeled_rows(write):
    assert_is_base(loaded("seed_genes.txt", "gene_features.csv", label=None, id="gene"))
    bare = (CASES / "seed_genes.txt").read_text().removeprefix("gene\n") + "GEN9999\n"
    with pytest.warns(EstimateWarning, match="1 of the 75 IDs.*'GEN9999'"):
        assert_is_base(loaded(write(bare), "gene_features.csv", label=None, id="gene"))
    with pytest.raises(InputError, match="--id"):
        loaded("seed_genes.txt", "gene_features.csv", label=None)
    with pytest.raises(InputError, match="name the rows in the same way"):
        loaded(write("gene\nBRCA1\n"), "gene_features.csv", label=None, id="gene")


@pytest.mark.parametrize(("name", "kind"), [("plain.arff", "ARFF"), ("matlab.mat", "MATLAB")])
def test_another_format_is_refused_by_its_name(name, kind):
    with pytest.raises(InputError, match=f"{kind} file. Save the table as"):
        loaded(name)


def test_vectors_become_their_numbers_in_a_file_and_in_a_frame():
    expected, frame = loaded("list_ref.parquet").X, pd.read_parquet(CASES / "list_column.parquet")
    for X in loaded("list_column.parquet").X, Encoder(drop=["known"]).fit_transform(frame):
        assert np.sort(X) == approx(np.sort(expected), abs=1e-6)
    with pytest.raises(InputError, match="lists of 2 numbers, but also"):
        Encoder().fit_transform(pd.DataFrame({"v": [[1, 2], None, [1, 2, 3]]}))
    gaps = Encoder().fit_transform(pd.DataFrame({"v": [[], [1, 2], None]}))
    np.testing.assert_array_equal(gaps, [[np.nan] * 2, [1, 2], [np.nan] * 2])


def test_records_become_their_fields(write, rows_of):
    records = [{"known": 1, "at": {"x": 0.5}}, {"known": 0, "at": {"x": 1.5}}, {"known": 0}]
    frame = pd.DataFrame({"row": records})
    rows = rows_of(write(frame.to_parquet()), label="row.known")
    assert rows.encoder.names == ("row.at.x",)
    np.testing.assert_array_equal(rows.X.ravel(), [0.5, 1.5, np.nan])
    assert Encoder().fit(frame).names == ("row.known", "row.at.x")


def test_old_timestamps_reach_past_2262(write):
    days, file = [datetime(2024, 1, 1), datetime(9999, 12, 31)], io.BytesIO()
    parquet.write_table(pa.table({"until": days}), file, use_deprecated_int96_timestamps=True)
    assert read_table(write(file.getvalue())).sample.until.tolist() == days


def test_huge_numbers_give_the_result_of_ordinary_ones():
    huge, plain = loaded("huge_numbers.csv"), loaded("huge_ref.csv")
    shares = [estimate_prior(data.X, data.labeled).alpha for data in (huge, plain)]
    assert shares[0] == approx(shares[1], abs=0.01)


def test_a_forest_tells_tiny_numbers_apart():
    X, truth = (pd.read_csv(CASES / f"tiny_numbers{end}.csv") for end in ("", "_truth"))
    s = X.pop("known")
    assert roc_auc_score(truth, PUExtraTrees(prior=0.2).fit(X, s).predict_proba(X)[:, 1]) > 0.99
    with pytest.warns(EstimateWarning, match="Column 2 .* single precision"):
        PUExtraTrees(prior=0.2).fit(X.to_numpy(), s)


@given(st.lists(st.floats(-1e300, 1e300, allow_subnormal=False), min_size=2, unique=True))
def test_numbers_of_any_size_keep_their_order_and_come_back(values):
    values = np.sort([*values, *10.0 ** np.linspace(-200, 200, len(values))])
    encoder = Encoder().fit(pd.DataFrame({"x": values}))
    encoded = encoder.transform(pd.DataFrame({"x": values})).ravel()
    assert (np.diff(encoded.astype(np.float32)) >= 0).all()
    assert encoder.used[0].decode(encoded) == approx(values, rel=1e-9, abs=1e-299)


def test_a_lone_code_for_unknown_is_missing_and_rescales_nothing():
    with pytest.warns(EstimateWarning, match="1 of 100 cells"):
        X = Encoder().fit_transform(pd.DataFrame({"x": [*np.linspace(1, 2, 99), 1e99]}))
    assert (X[0, 0], np.isnan(X).sum()) == (1, 1)


@pytest.mark.filterwarnings("error")
def test_cells_below_a_limit_are_low_but_an_older_model_reads_as_it_did():
    cells = pd.read_csv(CASES / "below_limit.csv").level
    values, below = loaded("below_limit.csv").X[:, 2], cells.str.startswith("<")
    assert values[below].max() < values[~below].min()
    assert (np.isnan(Number("level").read(cells).values) == below).all()


@pytest.mark.parametrize("separator", ",;")
def test_stray_quotes_that_would_swallow_rows_are_refused(separator, write, rows_of):
    lines = [f"{at}.5,{at % 2},marsh".replace(",", separator) for at in range(300)]
    lines[150] = lines[150].replace("marsh", '"Long Acre')
    lines[200] += ' of 12"'
    with pytest.raises(InputError, match="line 152 is closed only in line 202"):
        rows_of(write("\n".join([separator.join(["x", "known", "place"]), *lines])))


def test_text_of_several_lines_is_kept_whatever_commas_it_has(write):
    texts = ["Dear Sir,\nthanks, and\nbye, then", "Paid\n1,000 dollars", "a\n\nb"] * 50
    frame = pd.DataFrame({"known": [0, 1] * 75, "text": texts})
    assert read_table(write(frame.to_csv(index=False)), ["known"]).sample.text.tolist() == texts


def test_rows_that_start_with_a_hash_are_rows(write):
    content = "id,known\n" + "".join(f"#{at},{at % 2}\n" for at in range(150)) + "x,1\n"
    assert len(read_table(write(content), ["known"])) == 151


def test_a_header_that_starts_with_a_hash_is_the_header(write):
    found = read_table(write("# of items,town,shop,kind\n3,Bonn,a,b\n4,Graz,c,d\n"))
    assert (found.names[0], len(found)) == ("# of items", 2)


def test_formulas_without_a_saved_value_are_pointed_out(write):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["x", "twice", "known"], [1, "=2*A2", 1], [2, "=2*A3", 0]:
        book.active.append(row)
    book.save(file)
    with pytest.warns(EstimateWarning, match="2 formulas have no saved value.*B2.*save it"):
        read_table(write(file.getvalue()))


def test_a_strict_workbook_is_refused_by_its_name(write):
    file = io.BytesIO()
    with zipfile.ZipFile(CASES / "notes_below.xlsx") as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for part in b"spreadsheetml/2006/main", b"officeDocument/2006/relationships":
                strict = b"purl.oclc.org/ooxml/" + part.replace(b"/2006", b"")
                content = content.replace(b"schemas.openxmlformats.org/" + part, strict)
            new.writestr(name, content)
    with pytest.raises(InputError, match="Strict Open XML"):
        read_table(write(file.getvalue()))


def test_svmlight_labels_may_have_exponents(write, rows_of):
    rows = rows_of(write("1e0 1:2\n-1.0E+00 1:3\n"), label=None)
    assert rows.labeled.tolist() == [True, False]


def test_numbers_can_be_named_as_categories(write):
    path = write("soil,known\n3,1\n1,0\n2,0\n")
    data = load(Source((path,), "known", category=("Soil",), bias=("soil",)), Forms()).data
    assert data.names == ("soil = 1", "soil = 2", "soil = 3")
    assert "'soil' = '3'" in data.causes[0].levels


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("café", "cp1252"),
        ("5 €", "cp1252"),
        ("£5", "cp1252"),
        ("12 °C", "cp1252"),
        ("Москва и Казань", "cp1251"),
        ("東京都のさくら", "cp932"),
        ("这是北京市的中文", "gb18030"),
        ("±°§¶ €€€ ✓😀", "utf-8"),
        ("é", "utf-32"),
        ("é", "utf-16-be"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*It is not UTF-8")
def test_the_encoding_is_found_from_lines_far_down(word, encoding, write):
    content = "text,known\n" + "plain,0\n" * 3000 + f"{word},1\n" * 3
    assert read_table(write(content.encode(encoding)), ["known"]).sample.text.iloc[-1] == word
