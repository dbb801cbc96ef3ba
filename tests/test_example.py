from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from puprior.example import main, past_payments
from tests.pages import ROOT

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_writes_the_files_of_the_checkout_but_over_no_other():
    assert [CliRunner().invoke(main).exit_code for _ in range(2)] == [0, 0]
    for name in "transactions.csv", "new_transactions.csv":
        assert Path(name).read_bytes() == (ROOT / "examples" / name).read_bytes()
    Path("transactions.csv").write_text("mine")
    assert "Another transactions.csv" in CliRunner().invoke(main).output
    assert Path("transactions.csv").read_text() == "mine"


def test_it_fills_only_the_blanks_of_its_own_sheets():
    rows = past_payments().iloc[::-40]
    sheet = rows.drop(columns="fraud").assign(outcome=["unsure"] + [None] * 99)
    sheet.to_csv("sheet.csv", index=False)
    assert CliRunner().invoke(main, ["sheet.csv"]).exit_code == 0
    answers = pd.read_csv("sheet.csv")["outcome"].tolist()
    assert answers == ["unsure", *rows["fraud"].iloc[1:].map({True: "1", False: "0"})]

    for other in sheet.assign(memo="a real payment"), sheet.drop(columns="memo"):
        Path("real.csv").write_text(text := other.to_csv(index=False))
        assert CliRunner().invoke(main, ["real.csv"]).exit_code == 2
        assert Path("real.csv").read_text() == text
