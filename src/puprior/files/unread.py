"""Formats that puprior knows but does not read, each with the way to convert it."""

import re
from collections.abc import Iterable
from pathlib import Path

from puprior.base.errors import InputError

_SAVE = "Save the table as CSV or Parquet"
_SPREADSHEET = "Open it in a spreadsheet, and save it as xlsx or CSV."
_REFERENCES = "Import it into a reference manager, such as Zotero, and export it as RIS."
_EXPORT = "Export the table from its source as CSV, xlsx or Parquet."


def _python(reading: str) -> str:
    return f"{_SAVE}, for example in Python: {reading}.to_parquet('data.parquet')."


# How a file starts. Libraries that name file types take a header such as "BMI,age" for a picture.
_STARTS = {
    rb"\xd0\xcf\x11\xe0": ("an old Excel workbook (xls), or one with a password", _SPREADSHEET),
    rb"%PDF": ("a PDF document", _EXPORT),
    rb"\{\\rtf": ("a document in rich text (RTF)", _EXPORT),
    rb"\x80[\x02-\x05]": (
        "a pickle, which could run code when opened",
        _python("pandas.read_pickle(FILE)") + " Do so only if you trust the file.",
    ),
    rb"\s*(?:\[\s*)?\{\s*\"": (
        "JSON",
        _python("pandas.read_json(FILE)") + " Add lines=True if each line is a record.",
    ),
    rb"(?s)\s*<.{0,400}(?:PubmedArticleSet|<xml>\s*<records>)": (
        "a list of references in XML",
        "Export it again as RIS, or in PubMed's own format.",
    ),
    rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\x00": (
        "a Stata file",
        _python("pandas.read_stata(FILE)"),
    ),
    rb"(?i)\s*<(?:\?xml|!doctype|html|table)": (
        "HTML or XML",
        _python("pandas.read_html(FILE)[0]") + " For XML, use pandas.read_xml(FILE).",
    ),
    rb"(?i)(?:\s*%.*\n)*\s*@relation\s": (
        "an ARFF file",
        _python("pandas.DataFrame(scipy.io.arff.loadarff(FILE)[0])"),
    ),
    rb"(?:.*\n){0,5}?\s*@[A-Za-z]{4,14}\s*\{": ("a BibTeX file", _REFERENCES),
    rb"\s*%0 [A-Z]": ("an EndNote export (enw)", _REFERENCES),
    rb"\s*RT [A-Z][A-Za-z, ]+\r?\n[A-Z][A-Z\d] ": ("a RefWorks export", _REFERENCES),
    rb"RD[ABX][23]\n": (
        "an R data file (RData)",
        f"{_SAVE}, in R: load(FILE), then write.csv(TABLE, 'data.csv', row.names = FALSE).",
    ),
    rb"X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n\d{6}\n": (
        "an R data file (rds)",
        f"{_SAVE}, in R: write.csv(readRDS(FILE), 'data.csv', row.names = FALSE).",
    ),
    rb"[^\n\x00]*(?:\xfe|\xc3\xbe)\x14(?:\xfe|\xc3\xbe)": (
        "a Concordance load file",
        _python(r"pandas.read_csv(FILE, sep='\x14', quotechar='\xfe', dtype=str)"),
    ),
    rb"\$FL[23]@\(#\)": ("an SPSS file", _python("pandas.read_spss(FILE)")),
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": (
        "a SAS file",
        _python("pandas.read_sas(FILE)"),
    ),
    rb"MATLAB \d.\d MAT": ("a MATLAB file", f"{_SAVE}, in MATLAB: writetable(TABLE, 'data.csv')."),
    rb"\x89HDF": ("an HDF5 file", _python("pandas.read_hdf(FILE)")),
    rb"%%MatrixMarket": (
        "a Matrix Market file",
        "Save it as npz, in Python: scipy.sparse.save_npz('data.npz', scipy.io.mmread(FILE)).",
    ),
    rb"SQLite format": (
        "an SQLite database",
        f"{_SAVE}: sqlite3 -header -csv FILE 'SELECT * FROM NAME' > data.csv.",
    ),
    rb"(?s).{8}DUCK.\x00": (
        "a DuckDB database",
        f"{_SAVE}, in DuckDB: COPY NAME TO 'data.parquet'.",
    ),
    rb"(?s).{4}Standard (?:Jet|ACE) DB": ("an Access database", _EXPORT),
    rb"ARROW1": ("a Feather file", _python("pandas.read_feather(FILE)")),
    rb"(?s)ORC.{0,20}[\x00-\x08]": ("an ORC file", _python("pandas.read_orc(FILE)")),
    rb"Obj\x01": (
        "an Avro file",
        f"{_SAVE}: polars.read_avro(FILE).write_parquet('data.parquet').",
    ),
    rb"(?s)7z\xbc\xaf|Rar!\x1a|.{257}ustar[ \x00]": (
        "an archive (tar, 7z or rar)",
        "Unpack it, and pass the file or the folder.",
    ),
}
# A member that gives a zip archive away.
_MEMBERS = {
    "content.xml": ("an OpenDocument file (ods)", _SPREADSHEET),
    "xl/workbook.bin": ("a binary Excel workbook (xlsb)", _SPREADSHEET),
    "Index/Document.iwa": ("a file of Apple's Numbers", "Export it from there as xlsx or CSV."),
    "word/document.xml": ("a Word document", _EXPORT),
    "puprior.json": ("a model of puprior's", "Pass a table of rows in its place."),
}
# These folders keep files of earlier versions, and only their log says which are current.
_LOGS = {
    "_delta_log": ("a Delta Lake table", _python("deltalake.DeltaTable(FOLDER).to_pandas()")),
    "metadata/*.metadata.json": ("an Iceberg table", _python("TABLE.scan().to_pandas()")),
    ".hoodie": ("a Hudi table", f"{_SAVE}, in Spark: spark.read.format('hudi').load(FOLDER)."),
}


def refuse_by_start(start: bytes) -> None:
    for pattern, (what, way_out) in _STARTS.items():
        if re.match(pattern, start):
            raise InputError(f"It is {what}. {way_out}")


def refusal_of_zip(members: Iterable[str]) -> InputError:
    other = "a zip archive, but neither xlsx nor npz", "Unpack it, and pass the file or the folder."
    what, way_out = next((_MEMBERS[name] for name in members if name in _MEMBERS), other)
    return InputError(f"It is {what}. {way_out}")


def refuse_versioned(folder: Path) -> None:
    for pattern, (what, way_out) in _LOGS.items():
        if any(folder.rglob(pattern)):
            raise InputError(
                f"{folder} holds {what}, whose files may have outdated rows too. {way_out}"
            )
