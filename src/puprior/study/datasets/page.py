"""The page ``docs/catalogue.md``. Run this module in the checkout to bring it up to date."""

from collections.abc import Iterable

from puprior.base.files import write_text
from puprior.study.datasets.catalogue import Entry, read_catalogue
from puprior.study.outputs.save import markdown

TOP = """# Catalogue of data sets

`python -m puprior.study.datasets.page` writes this page from `data/catalogue.yaml`.
[Data sets](datasets.md#whose-label-rule-it-is) explains the column *Rule*.
"""
COUNTS = ("rows", "columns", "positives")
HEADINGS = {"tabular": "Tabular sets", "text": "Text sets", "forest": "Sets for the forest only"}


def catalogue_page(catalogue: dict[str, Entry]) -> str:
    entries = list(catalogue.values())
    header = ["Name", "Positive class", "Rule", *map(str.title, COUNTS)]
    sections = [
        _section(heading, header, (_rule(entry) for entry in entries if entry.group == group))
        for group, heading in HEADINGS.items()
    ]
    differences = ([entry.title, entry.differs] for entry in entries if entry.differs)
    origins = ["Set", "From", "Credit", "Terms"]
    sections.append(_section("Differences from the papers", ["Set", "Difference"], differences))
    sections.append(_section("Sources, credit and terms", origins, map(_origin, entries)))
    return TOP + "".join(sections)


def _rule(entry: Entry) -> list[str]:
    counts = entry.forms[0].counts
    numbers = [f"{counts[key]:,}" if key in counts else "unknown" for key in COUNTS]
    return [f"`{entry.name}`", entry.rule, entry.rule_by, *numbers]


def _origin(entry: Entry) -> list[str]:
    places = [f"package `{entry.package.package_name}`"] if entry.package else []
    places += [
        f"[download]({address.url})" + (" (checksum)" if address.checksum else "")
        for address in entry.urls
    ]
    return [entry.title, ", ".join(places) or "your own copy", entry.credit, entry.terms]


def _section(heading: str, header: list[str], rows: Iterable[list[str]]) -> str:
    return f"\n## {heading}\n\n" + markdown([header, *rows], [False] * len(header))


if __name__ == "__main__":
    write_text("docs/catalogue.md", catalogue_page(read_catalogue("data/catalogue.yaml")))
