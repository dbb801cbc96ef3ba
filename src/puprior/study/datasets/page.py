"""The listing in ``docs/datasets.md``. Run this module in the checkout to bring it up to date."""

from collections.abc import Iterable
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.datasets.catalogue import Entry, read_catalogue
from puprior.study.outputs.save import markdown

MARK = "<!-- The rest of this page is written by `python -m puprior.study.datasets.page`. -->"
COUNTS = ("rows", "columns", "positives")
HEADINGS = {"tabular": "Tabular sets", "text": "Text sets", "forest": "Sets for the forest only"}


def updated_page(page: str, catalogue: dict[str, Entry]) -> str:
    """``page`` with all that follows its mark written anew."""
    entries = list(catalogue.values())
    header = ["Name", "Positive class", "Rule", *map(str.title, COUNTS)]
    sections = [
        _section(heading, header, (_rule(entry) for entry in entries if entry.group == group))
        for group, heading in HEADINGS.items()
    ]
    differences = ([entry.title, entry.differs] for entry in entries if entry.differs)
    sections += [
        _section("Differences from the papers", ["Set", "Difference"], differences),
        _section(
            "Sources, credit and terms", ["Set", "From", "Credit", "Terms"], map(_origin, entries)
        ),
    ]
    return page.partition(MARK)[0] + MARK + "\n" + "".join(sections)


def _rule(entry: Entry) -> list[str]:
    counts = entry.forms[0].counts
    numbers = [f"{counts[key]:,}" if key in counts else "unknown" for key in COUNTS]
    return [f"`{entry.name}`", entry.rule, entry.rule_by, *numbers]


def _origin(entry: Entry) -> list[str]:
    places = [f"package `{entry.package.files[0].partition('/')[0]}`"] if entry.package else []
    places += [
        f"[download]({address.url})" + (" (checksum)" if address.checksum else "")
        for address in entry.urls
    ]
    return [entry.title, ", ".join(places) or "your own copy", entry.credit, entry.terms]


def _section(heading: str, header: list[str], rows: Iterable[list[str]]) -> str:
    return f"\n## {heading}\n\n" + markdown([header, *rows], [False] * len(header))


if __name__ == "__main__":
    path = Path("docs/datasets.md")
    catalogue = read_catalogue("data/catalogue.yaml")
    write_text(path, updated_page(path.read_text(encoding="utf-8"), catalogue))
