"""What MkDocs needs to build pages that also read well in the repository."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[1]
OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")
"""A link to a file outside docs/, such as a published figure."""


def on_files(files: Files, config: Any) -> Files:
    """Copy the files that the pages link to into the site's folder ``repository``."""
    pages = [page.content_string for page in files.documentation_pages()]
    for path in sorted({path for page in pages for path in OUTSIDE.findall(page)}):
        files.append(File.generated(config, f"repository/{path}", abs_src_path=str(ROOT / path)))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    return OUTSIDE.sub(r"repository/\1", markdown)


def on_page_content(html: str, **_: Any) -> str:
    """Drop the roles, such as ``:func:``, with which docstrings name other objects."""
    return re.sub(r":(?:func|meth|mod|class|attr):(?=<code>)", "", html)
