"""The pages of the manual, and the published tables that they quote."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
GUIDE = yaml.safe_load((ROOT / "mkdocs.yml").read_bytes())["nav"][0]["Guide"]
TABLES = ROOT / "results/reference"


def text(name):
    return PAGES[name].read_text("utf-8")


def blocks(name, language="python"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text(name))
