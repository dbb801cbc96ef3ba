"""One small table, saved in every way that people save it, gives one matrix."""

import bz2
import csv
import gzip
import io
import re
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from puprior.base.errors import EstimateWarning, InputError
from puprior.files.reading import read_table

HEADER = ["id", "day", "amount", "town", "known"]
ROWS = [
    ["007", "2024-01-05", "1234.5", "Zürich", "1"],
    ["008", "2024-01-17", "-12.25", "Besançon, Doubs", "0"],
    ["009", "2024-02-03", "", "Zürich", "0"],
    ["010", "2024-02-29", "88", "Besançon, Doubs", "1"],
]
# Days since the first date, weekday, amount, and one column for each town.
MATRIX = [[0, 4, 1234.5, 0, 1], [12, 2, -12.25, 1, 0], [29, 5, np.nan, 0, 1], [55, 3, 88, 1, 0]]


def text(header=HEADER, above=(), below=(), dialect=None, **columns):
    rows = [
        [
            columns[name][at] if name in columns else cell
            for name, cell in zip(HEADER, row, strict=True)
        ]
        for at, row in enumerate(ROWS)
    ]
    file = io.StringIO()
    writer = csv.writer(file, **{"lineterminator": "\n", **(dialect or {})})
    writer.writerows([*above, header, *rows, *below])
    return file.getvalue()


def days(layout):
    return [date.fromisoformat(row[1]).strftime(layout) for row in ROWS]


def assert_clean(rows):
    np.testing.assert_array_equal(rows.X, MATRIX)
    assert rows.labeled.tolist() == [True, False, False, True]
    assert [cell.strip() for cell in rows.frame.iloc[:, 0]] == ["007", "008", "009", "010"]


CLEAN = text()
SEMICOLONS = {"delimiter": ";"}
SAME = {
    "clean": CLEAN,
    "tabs": text(dialect={"delimiter": "\t"}),
    "pipes": text(dialect={"delimiter": "|"}),
    "spaces": text(dialect={"delimiter": " "}, amount=["1234.5", "-12.25", "NA", "88"]),
    "quotes everywhere": text(dialect={"quoting": csv.QUOTE_ALL}),
    "space after commas": re.sub(",(?! )", ", ", CLEAN),
    "separator at line ends": CLEAN.replace("\n", ",\n"),
    "sep line": "sep=;\n" + text(dialect=SEMICOLONS),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": text(dialect={"delimiter": "\t"}).encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "bzip2": bz2.compress(CLEAN.encode()),
    "titles": text(above=[["Payments, first quarter"], [], ["Exported", "2024-04-01"]]),
    "group names": text(above=[["", "payment", "", "place", ""]]),
    "blank rows": CLEAN.replace("\n008", "\n\n  \n,,,,\n008") + "\n\n",
    "header again": CLEAN.replace("009", ",".join(HEADER) + "\n009"),
    "header case and spaces": text(header=["ID", " Day", "AMOUNT ", "Town", " Known "]),
    "decimal comma": text(dialect=SEMICOLONS, amount=["1.234,5", "-12,25", "", "88"]),
    "thousands": text(amount=["1,234.50", "(12.25)", "n/a", "88.00"]),
    "currency": text(amount=["$1,234.50", "-$12.25", "#N/A", "$88"]),
    "french": text(amount=["1\u202f234,5 €", "\u221212,25 €", "-", "88 €"]),
    "day first": text(day=days("%d/%m/%Y")),
    "month first": text(day=days("%m/%d/%y")),
    "dotted dates": text(day=days("%d.%m.%Y")),
    "month names": text(day=days("%B %d, %Y")),
    "midnights": text(day=days("%Y-%m-%dT00:00:00Z")),
    "serial dates": text(day=[45296, 45308, 45325, 45351]),
    "untidy towns": text(
        town=["ZÜRICH", " besançon,\u00a0Doubs", "Zu\u0308rich ", "Besançon, Doubs"]
    ),
    "minus one": text(known=["+1", "-1", "-1", "1.0"]),
    "yes and no": text(known=["Yes", "no", "NO", " y"]),
    "true and false": text(known=["TRUE", "FALSE", "false", "True"]),
    "mark beside blanks": text(known=["fraud", "", " ", "Fraud"]),
}
SAME_WITH_A_WARNING = {
    "windows": (CLEAN.encode("cp1252"), "read as cp1252"),
    "total": (text(below=[["Total", "", "1310.25", "", "2"]]), r"line 6 \('Total'\)"),
    "remark": (text(below=[[], ["Source: our ledger"]]), "line 7"),
    "one unit": (CLEAN.replace("\n007", "\n,,$,,-\n007"), "line 2, which holds units"),
    "end mark": (text(below=[["!series_matrix_table_end"]]), "line 6"),
    "count and mark": (text(below=[["4"], ["EOF"]]), "line [67]"),
    "short rows": (text(known=["x", "", "", "x"]).replace(",\n", "\n"), "fewer cells.*line 3"),
    "zeros and blanks": (text(known=["1", "0", "", "1"]), "count as unlabeled"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", SAME)
def test_form_gives_the_clean_result(form, write, rows_of):
    assert_clean(rows_of(write(SAME[form])))


@pytest.mark.parametrize("form", SAME_WITH_A_WARNING)
def test_doubtful_form_gives_the_clean_result_and_says_so(form, write, rows_of):
    content, message = SAME_WITH_A_WARNING[form]
    with pytest.warns(EstimateWarning, match=message):
        assert_clean(rows_of(write(content)))


def test_row_of_units_is_skipped(write, rows_of):
    with pytest.warns(EstimateWarning, match="line 2, which holds units"):
        rows = rows_of(write("mass,size,known\nkg,cm,\n1.5,,1\n2.5,7,0\n4.5,9,0\n"))
    np.testing.assert_array_equal(rows.X, [[1.5, np.nan], [2.5, 7], [4.5, 9]])


def test_last_row_stays_if_total_is_an_ordinary_value(write, rows_of):
    assert len(rows_of(write("loss,known\ntotal,1\npartial,0\ntotal,0\n")).labeled) == 3


@pytest.mark.filterwarnings("ignore:.*fewer cells")
@pytest.mark.parametrize(
    "content",
    [
        "word,known\na,x\nb,x\nc,x\nd\n",
        "x,y,known\n1.5,2,1\n2.5,3,0\n4.5,1,0\n3.5,,\n",
        "x,y,known\n1.5,2,1\n2.5\n4.5,1,0\n3.5\n",
    ],
    ids=["no label", "empty cells", "as other rows"],
)
def test_a_last_row_that_only_has_gaps_stays(content, write):
    assert len(read_table(write(content), ["known"])) == 4


def test_file_without_a_header_has_numbered_columns(write, rows_of):
    with pytest.warns(EstimateWarning, match="called 1, 2"):
        rows = rows_of(write("0.5,3,1\n0.25,4,0\n0.75,1,0\n"), label="3")
    assert rows.X.tolist() == [[0.5, 3], [0.25, 4], [0.75, 1]]


def test_value_that_equals_the_labels_name_is_not_taken_for_the_header(write, rows_of):
    rows = rows_of(write(",town,fraud\na,Bonn,\nb,Graz,fraud\nc,Bonn,\n"), label="fraud")
    assert rows.labeled.tolist() == [False, True, False]
    with pytest.raises(InputError, match="Unknown column 'fraud'"):
        rows_of(write("x,status\n1.5,\n2.5,fraud\n3.5,\n4,fraud\n"), label="fraud")


def test_tsv_may_hold_bare_quotation_marks(write, rows_of):
    rows = rows_of(write('known\tsaid\n1\t"Hi" he said\n0\tno "way\n0\t"Hi" he said\n'))
    assert rows.frame["said"].tolist() == ['"Hi" he said', 'no "way', '"Hi" he said']


def test_stated_encoding_is_used(write, rows_of):
    path = write("town,known\nŁódź,1\nKraków,0\n".encode("cp1250"))
    assert rows_of(path, encoding="cp1250").frame["town"].tolist() == ["Łódź", "Kraków"]


def workbook(*titles):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title in titles:
        sheet = book.create_sheet(title)
        for row in (["Payments"], [], [None, *HEADER]):
            sheet.append(row)
        for key, day, amount, town, known in ROWS:
            typed = [int(key), date.fromisoformat(day), float(amount) if amount else "#N/A"]
            sheet.append([None, *typed, town, known == "1"])
            sheet.cell(sheet.max_row, 2).number_format = "000"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.filterwarnings("error")
def test_workbook_gives_the_clean_result_from_the_sheet_with_the_label(write, rows_of):
    assert_clean(rows_of(write(workbook("Q1"), "data.xlsx")))


def test_two_fitting_sheets_need_a_choice(write, rows_of):
    path = write(workbook("Q1", "Q2"), "data.xlsx")
    with pytest.raises(InputError, match=r"'Q1', 'Q2'.*--sheet"):
        rows_of(path)
    assert_clean(rows_of(path, sheet="q2"))


def test_parquet_gives_the_clean_result_and_keeps_a_named_index(write, rows_of):
    frame = pd.read_csv(io.StringIO(CLEAN), dtype={"id": str}, parse_dates=["day"])
    assert_clean(rows_of(write(frame.set_index("id").to_parquet(), "data.parquet")))


@pytest.mark.parametrize(
    ("cells", "flag", "choice", "expected"),
    [
        (["1,234", "999"], "decimal", "point", [1234, 999]),
        (["1,234", "999"], "decimal", "comma", [1.234, 999]),
        (["1.234", "999"], "decimal", "comma", [1234, 999]),
        (["01/02/2024", "01/03/2024"], "dates", "day-first", [0, 29]),
        (["01/02/2024", "01/03/2024"], "dates", "month-first", [0, 1]),
    ],
)
def test_ambiguous_cells_name_the_flag_that_settles_them(
    cells, flag, choice, expected, write, rows_of
):
    path = write(f"x;known\n{cells[0]};1\n{cells[1]};0\n")
    with pytest.raises(InputError, match=rf"'{cells[0]}' \(line 2\).*--{flag} {choice}"):
        rows_of(path)
    assert rows_of(path, **{flag: choice}).X[:, 0].tolist() == expected


def test_another_column_settles_an_ambiguous_one(write, rows_of):
    rows = rows_of(write("x;y;known\n1.234;0,5;1\n999;2,25;0\n"))
    assert rows.X.tolist() == [[1234, 0.5], [999, 2.25]]
