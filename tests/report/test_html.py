import re
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from puprior.base.errors import Doubt
from puprior.report.html import render_report
from puprior.report.wording import percent
from tests.samples import gaussians, stated

X, S, Y = gaussians(0.25, 200, 800, shift=2.0)
LABELED = S == 1
SHARE = {"alpha": 0.25, "interval": (0.2, 0.3), "upper_bound": 0.4}
ESTIMATE = stated(LABELED, X[:, 0], **SHARE)
ODD = '<script>x</script> $\\frac{$ {{ 7 }} "größe" & 国家'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)


@pytest.fixture(scope="module")
def page():
    columns = SimpleNamespace(
        sources=[f"first {ODD}", "second"],
        names=[f"first {ODD}", f"second = {ODD}"],
        treatments=[(f"column {ODD}", "number", f"note {ODD}")],
    )
    doubts = (Doubt("input", f"doubt {ODD}"),)
    estimate = stated(LABELED, X[:, 0], X=X, encoder=columns, doubts=doubts, **SHARE)
    other = stated(LABELED, method="km2", alpha=0.1, doubts=(Doubt("own", "own doubt"),))
    segments = [estimate.by(pd.Series(np.where(X[:, 1] > 0, f"segment {ODD}", "b"), name="kind"))]
    reasons = pd.Series([f"reason {ODD}"], [f"row {ODD}"])
    return Page(render_report(estimate, f"title {ODD}", [other], segments, reasons, 0.2))


def test_the_answer_is_given_in_shares_and_in_rows(page):
    assert re.search("About 200 of the 800 unlabeled rows are .* Read this too doubt", page.text)
    assert "20.0% to 30.0% 160 to 240 rows" in page.text
    assert "at most 40.0%, or 320 rows" in page.text
    assert "KM2 10.0%, or 80 rows own doubt" in page.text


def test_expected_finds_count_the_unlabeled_rows_only(page):
    order = np.argsort(-X[~LABELED, 0])
    for top in 100, 200:
        low, high = re.search(rf" {top} \d+ (\d+) to (\d+) \d+ to \d+%", page.text).groups()
        assert int(low) <= Y[~LABELED][order[:top]].sum() <= int(high) < int(low) + top / 3


def test_the_auc_is_that_of_the_true_labels(page):
    shown = float(re.search(r"above a negative ([\d.]+)%", page.text)[1])
    assert shown / 100 == pytest.approx(roc_auc_score(Y, X[:, 0]), abs=0.02)


def test_the_users_text_stays_text(page):
    for place in (
        "title",
        "doubt",
        "first",
        "second =",
        "column",
        "note",
        "segment",
        "reason",
        "row",
    ):
        assert f"{place} {ODD}" in page.text
    assert "script" not in {tag for tag, _ in page.tags}


def test_the_page_holds_its_six_charts_and_links_to_nothing(page):
    addresses = [a[key] for _, a in page.tags for key in ("src", "href") if key in a]
    assert all(address.startswith("data:") for address in addresses)
    assert "url(" not in page.text
    images = [a["src"].split(",")[1] for tag, a in page.tags if tag == "img"]
    assert [ElementTree.fromstring(b64decode(i)).tag[-3:] for i in images] == ["svg"] * 6


def test_the_page_needs_no_matplotlib():
    code = "import sys, puprior.report.html; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_a_bare_and_extreme_answer_on_three_rows_still_gets_a_page(alpha):
    html = render_report(stated(np.arange(3) < 1, None, "tice", np.ones((3, 1)), alpha=alpha), "t")
    text = Page(html).text
    assert "TIcE, gives no range" in text
    assert ("cannot be measured" in text) == (alpha == 1)
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_rare_share_is_not_rounded_away():
    assert [percent(v) for v in (0, 0.00042, 0.0421, 1)] == ["0.0%", "0.042%", "4.2%", "100.0%"]
