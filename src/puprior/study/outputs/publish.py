"""Copy the reference run into its tracked folders, and renew the tables that docs/ quotes.

Run ``python -m puprior.study.outputs.publish`` in the checkout; ``make reference`` ends with it.
"""

import gzip
import re
import shutil
import sys
from pathlib import Path

from puprior.base.files import atomic, write_text
from puprior.study.planning.published import COMPRESSED
from puprior.study.summaries.collect import read_table

COPIES = {
    "results/paper/tables/reference": "results/reference",
    "figures/paper/reference": "figures/reference",
}
"""Each folder that the run writes, and the tracked folder that holds its copy."""
_DECIMALS = {"alpha": 7, "lower": 7, "upper": 7, "upper_bound": 7, "seconds": 4}
_QUOTED = re.compile(r"^(<!-- table (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)


def with_tables(page: str, tables: Path) -> str:
    """Put the Markdown table NAME of this folder under each line ``<!-- table NAME -->``."""
    return _QUOTED.sub(lambda at: at[1] + (tables / f"{at[2]}.md").read_text("utf-8"), page)


def _shrink(estimates: Path, target: Path) -> None:
    """The table of every split and method is large, so its copy is rounded and compressed."""
    table = read_table(estimates).round(_DECIMALS)
    # With no name or time in the gzip header, the same table always gives the same file.
    target.write_bytes(gzip.compress(table.to_csv(index=False).encode(), mtime=0))


def publish(checkout: Path) -> None:
    for folder in COPIES:
        if not (checkout / folder).is_dir():
            sys.exit(f"There is no {folder}/ here. Run `make reference` in the checkout.")
    for folder, tracked in COPIES.items():
        for file in (checkout / folder).iterdir():
            is_large = file.name == COMPRESSED
            with atomic(checkout / tracked / (file.name + ".gz" * is_large)) as scratch:
                (_shrink if is_large else shutil.copyfile)(file, scratch)
    for page in checkout.glob("docs/*.md"):
        write_text(page, with_tables(page.read_text("utf-8"), checkout / "results/reference"))


if __name__ == "__main__":
    publish(Path())
