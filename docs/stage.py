"""Copy the pages to build/docs/, from which the site is built.

The pages also read well in the repository, where they link to published figures and other files
outside docs/. A site cannot, so those files are copied too.
"""

import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]
STAGE = ROOT / "build/docs"
OUTSIDE = re.compile(r"(?<=\]\()\.\./([^)#]+)")

if __name__ == "__main__":
    shutil.rmtree(STAGE, ignore_errors=True)
    shutil.copytree(ROOT / "docs", STAGE, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for page in STAGE.glob("*.md"):
        text = page.read_text("utf-8")
        for path in OUTSIDE.findall(text):
            (STAGE / "repository" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, STAGE / "repository" / path)
        page.write_text(OUTSIDE.sub(r"repository/\1", text), "utf-8")
