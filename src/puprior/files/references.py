"""A literature search as it is downloaded: RIS, and the tagged text of PubMed and Web of Science.

All three give the same columns, so the exports of several databases make one table. Each writes
``authors``, ``year``, ``journal``, ``keywords``, ``doi`` and ``pmid`` differently, so those are
features only if named with ``--text`` or ``--category``.

Two references are one paper if they share a DOI or PubMed ID and their titles are alike; or,
without IDs to compare, if they have the same title and year. One fills the gaps of the other.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from hashlib import sha256
from typing import Any, NamedTuple

import pandas as pd
import rispy

from puprior.base.errors import InputError
from puprior.data.columns.cells import TEXT, as_given
from puprior.data.table import Table

PLACE = "reference"
"""What the index of a table of references counts."""
RECORD = "record"
"""The column that names each reference."""
DETAILS = ("authors", "year", "journal", "keywords", "doi", "pmid")
"""Each database writes these in its own way, so a model would learn the database from them."""
FIELDS = ("title", "abstract", *DETAILS)

# Set by hand. A shorter title, such as "Editorial", may belong to many papers.
_TELLING_TITLE, _ALIKE_TITLES = 30, 0.6
_PATTERNS = {"year": r"\d{4}", "doi": r"10\.\d{4,}/[^\s]+", "pmid": r"\d+"}


class _PubMedParser(rispy.RisParser):
    """PubMed's tags have up to four letters."""

    START_TAG = "PMID"

    def parse_line(self, line: str) -> tuple[str, str] | tuple[None, str]:
        if line[4:5] == "-" and line[0].isupper():
            return line[:4].strip(), line[5:].strip()
        return None, line.strip()


class Format(NamedTuple):
    """``start`` matches a record's first line. A field comes from the first of its ``tags``."""

    parser: type[rispy.RisParser]
    start: str
    tags: Mapping[str, str]


def _format(parser: type[rispy.RisParser], start: str, *tags: str) -> Format:
    return Format(parser, start, dict(zip(FIELDS, tags, strict=True)))


_RIS = _format(
    rispy.RisParser,
    r"TY +- ",
    *("TI T1 CT BT ST", "AB N2", "AU A1", "PY Y1 DA", "JF JO T2 JA J2", "KW", "DO M3 L3", "PM"),
)
_PUBMED = _format(
    _PubMedParser,
    r"PMID- *\d",
    *("TI BTI", "AB OAB", "FAU AU CN", "DP", "JT TA", "MH OT", "AID LID", "PMID"),
)
_WEB_OF_SCIENCE = _format(
    rispy.WokParser,
    r"PT [A-Z]\s*$",
    *("TI", "AB", "AU CA", "PY EA", "SO", "DE ID", "DI", "PM"),
)


def format_of(start: str) -> Format | None:
    """The format of a text that starts so. An export may put a few lines above its records."""
    for line in _lines(start)[:20]:
        for form in _RIS, _PUBMED, _WEB_OF_SCIENCE:
            if re.match(form.start, line):
                return form
    return None


def read_references(text: str, form: Format) -> Table:
    lines = _lines(text)
    count = sum(bool(re.match(form.start, line)) for line in lines)
    if form is _PUBMED:  # which has no tag for the end of a record
        lines = "\n".join([*lines, "ER  -"]).replace("\nPMID-", "\nER  -\nPMID-").split("\n")
    tags = [form.parser.START_TAG, *" ".join(form.tags.values()).split()]
    options = {"list_tags": tags[1:], "delimiter_tags_mapping": {}, "skip_unknown_tags": True}
    records = form.parser(mapping={tag: tag for tag in tags}, **options).parse_lines(iter(lines))
    if len(records) != count:
        raise InputError(
            f"{count:,} references start in it, but {len(records):,} end with a line ER. Check "
            "that the download finished, or export them again."
        )
    cells = {name: [_field(each, name, form) for each in records] for name in FIELDS}
    frame = pd.DataFrame(cells, pd.RangeIndex(1, count + 1, name=PLACE), dtype=TEXT)
    return Table([_named(frame)])


def are_references(table: Table) -> bool:
    """Whether the table was read by this module, or written from one that was."""
    return {RECORD, *FIELDS}.issubset(table.names)


def papers(frame: pd.DataFrame) -> list[int]:
    """For each reference, the position of the first one to the same paper."""
    rows = [*map(_Paper.of, _plain_rows(frame))]
    seen, firsts = defaultdict[tuple[int, str], list[int]](list), list[int]()
    for at, row in enumerate(rows):
        keys = [key for key in enumerate((row.doi, row.pmid, row.text)) if key[1]]
        same = (other for key in keys for other in seen[key] if row.agrees_with(rows[other]))
        firsts.append(next((firsts[other] for other in same), at))
        for key in keys:
            seen[key].append(at)
    return firsts


def merged(frame: pd.DataFrame, firsts: list[int]) -> pd.DataFrame:
    """The first reference to each paper, with its gaps filled from the others, by position."""
    whole = frame.reset_index(drop=True)
    fields = whole[list(FIELDS)].apply(as_given).replace("", None).groupby(firsts).first()
    return _named(whole.loc[fields.index].assign(**fields))


class _Paper(NamedTuple):
    """What tells papers apart, without letter case and punctuation."""

    doi: str
    pmid: str
    title: str
    year: str
    text: str

    @classmethod
    def of(cls, row: Mapping[str, str]) -> "_Paper":
        title = text = _letters(row["title"])
        if len(title) < _TELLING_TITLE:
            text += "".join(_letters(row[name]) for name in ("abstract", "authors", "journal"))
        return cls(row["doi"].lower(), row["pmid"], title, row["year"], text)

    def agrees_with(self, other: "_Paper") -> bool:
        """For references that share a DOI, a PubMed ID or a text."""
        ids = [self[at] == other[at] for at in (0, 1) if self[at] and other[at]]
        if not ids:
            return self.year == other.year or not (self.year and other.year)
        # All abstracts of a conference may share one DOI.
        alike = SequenceMatcher(None, self.title, other.title, False).ratio() > _ALIKE_TITLES
        return all(ids) and (alike or not (self.title and other.title))


def _lines(text: str) -> list[str]:
    """Those that are not blank. Exports that were joined have byte-order marks in the middle."""
    plain = text.replace("\ufeff", "").replace("\N{NO-BREAK SPACE}", " ")
    return [line for line in re.split(r"[\r\n]+", plain) if line.strip()]


def _field(record: Mapping[str, Any], name: str, form: Format) -> str | None:
    for tag in form.tags[name].split():
        lines = [record[tag]] if isinstance(record.get(tag), str) else record.get(tag, [])
        # Web of Science puts its own semicolons between keywords, and wraps them like prose.
        is_list = name == "authors" or (name == "keywords" and form is not _WEB_OF_SCIENCE)
        text = ("; " if is_list else " ").join(filter(None, lines))
        if found := re.search(_PATTERNS.get(name, ".+"), text):
            return found[0]
    return None


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    """With a first column that names each reference: its DOI or PubMed ID, or else a checksum."""
    rows = [*map(_Paper.of, _plain_rows(frame))]
    given = pd.Series([row.doi or (row.pmid and f"pmid:{row.pmid}") for row in rows], dtype=TEXT)
    sums = ["text:" + sha256((row.text + row.year).encode()).hexdigest()[:16] for row in rows]
    names = given.mask(given.duplicated(keep=False) | (given == ""), sums)
    return frame.assign(**{RECORD: names.array})[[*dict.fromkeys([RECORD, *frame.columns])]]


def _plain_rows(frame: pd.DataFrame) -> Iterable[dict[str, str]]:
    return frame[list(FIELDS)].apply(as_given).fillna("").to_dict("records")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
