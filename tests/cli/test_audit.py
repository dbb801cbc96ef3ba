from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from puprior import estimate_prior_from_scores
from tests.cli.sheets import ESTIMATE, ROWS, answer, fill


def test_the_sheet_is_blank_blind_and_pythons_plan(run, data):
    result = run(f"audit {ROWS} --size 40 --out sheet.csv")
    written = pd.read_csv("sheet.csv", dtype=str)
    assert list(written) == ["outcome", "row", "id", "y", "town", "audit_key"]
    assert written.outcome.isna().all()
    plan = estimate_prior_from_scores(data.x, data.known).plan_audit(40)
    assert list(written.id) == list(data.id[plan.rows])
    assert f"40      {plan.width:.1%}" in result.stdout

    fill(data)
    audited = plan.estimate(data.truth[plan.rows])
    assert answer(run) == (approx(audited.alpha), approx(list(audited.interval)), 40)
    assert audited.interval[0] < 0.3 < audited.interval[1]


RESAVED = {
    "sorted": lambda t: t.sort_values("town").to_csv("sheet.csv", index=False),
    "zeros stripped": lambda t: t.astype({"id": int}).to_csv("sheet.csv", index=False),
    "German": lambda t: t.astype({"y": float}).to_csv(
        "sheet.csv", sep=";", decimal=",", encoding="utf-8-sig", index=False
    ),
    "words and notes": lambda t: t.assign(
        outcome=t.outcome.map({1: "Yes", 0: "no "}), note="seen, twice"
    ).to_csv("sheet.csv", index=False),
    "two columns": lambda t: t[["audit_key", "outcome"]].to_csv("sheet.csv", index=False),
}


@pytest.mark.parametrize("way", RESAVED)
def test_the_sheet_survives_a_spreadsheet(run, sheet, way):
    before = answer(run)
    RESAVED[way](sheet)
    assert answer(run) == before


def test_the_sheet_survives_a_workbook_another_seed_and_sorted_data(run, data, sheet):
    before = answer(run)
    sheet.to_excel("sheet.xlsx", index=False)
    data.drop(columns="truth").sort_values("y").to_csv("data.csv", index=False)
    assert answer(run, f"estimate {ROWS} --audit sheet.xlsx --seed 5") == before


@pytest.mark.parametrize("blank", [True, False])
def test_a_half_filled_sheet_warns(run, sheet, blank):
    half = sheet.assign(outcome=sheet.outcome.where(sheet.index < 20)) if blank else sheet[:20]
    half.to_csv("sheet.csv", index=False)
    assert "so it rests on 20" in run(ESTIMATE).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(id=["99999", *t.id[1:]]), "The ID '99999'"),
        (lambda t: t.assign(id=sorted(t.id)), "sort all columns together"),
        (lambda t: t.assign(audit_key=["", *t.audit_key[1:]]), "missing, changed"),
        (lambda t: t.drop(columns="audit_key"), "no column 'audit_key'"),
        (lambda t: t.assign(outcome="likely"), "is no outcome"),
        (lambda t: t.assign(outcome=""), "no outcome yet"),
    ],
)
def test_a_damaged_sheet_is_refused(run, sheet, change, message):
    change(sheet).to_csv("sheet.csv", index=False)
    assert message in run(ESTIMATE, 2).stderr


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t[:-5],
        lambda t: t.assign(y=t.y[::-1].to_numpy(), town=t.town.sort_values().to_numpy()),
    ],
)
def test_a_sheet_for_other_data_is_refused(run, data, sheet, change):
    change(data.drop(columns="truth")).to_csv("data.csv", index=False)
    assert "drawn from other data" in run(ESTIMATE, 2).stderr


def test_a_negative_answer_to_a_known_positive_is_refused(run, data, sheet):
    data.assign(known=data.known[::-1].to_numpy()).drop(columns="truth").to_csv(
        "data.csv", index=False
    )
    assert "now mark it as a known positive" in run(ESTIMATE, 2).stderr


def test_no_command_overwrites_a_sheet(run, sheet):
    filled = Path("sheet.csv").read_bytes()
    assert "may hold someone's checks" in run(f"audit {ROWS} --out sheet.csv", 2).stderr
    assert "would be lost" in run("fit data.csv --label known --model sheet.csv", 2).stderr
    assert Path("sheet.csv").read_bytes() == filled


def test_a_second_round_keeps_the_first_rounds_lines(run, data, sheet):
    sheet.assign(note="seen").to_csv("sheet.csv", index=False)
    run(f"audit {ROWS} --audit sheet.csv --size 60 --out more.csv")
    more = pd.read_csv("more.csv", dtype=str)
    assert list(more.outcome[:40]) == list(sheet.outcome.astype(str))
    assert (more.note[:40] == "seen").all()
    assert more.outcome[40:].isna().all()
    assert more.id.nunique() == 100
    fill(data, "more.csv")
    alpha, (low, high), checks = answer(run, f"estimate {ROWS} --audit more.csv")
    assert (alpha, checks) == (approx(0.3, abs=0.03), 100)
    assert high - low < answer(run)[1][1] - answer(run)[1][0]


def test_a_wanted_width_is_costed_without_writing(run, data, tmp_path):
    plan = estimate_prior_from_scores(data.x, data.known).plan_audit(width=0.05)
    # One check more takes one of the 200 rows out of doubt.
    assert 0.05 - 1 / 200 <= plan.width <= 0.05
    assert f"{plan.width:.1%}  (planned)" in run(f"audit {ROWS} --width 0.05").stdout
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
    assert "either" in run(f"audit {ROWS} --width 0.05 --size 9", 2).stderr


def test_the_report_and_the_ranking_rest_on_the_audit(run, sheet):
    assert "an audit of 40 rows" in run(f"{ESTIMATE} --out r").stdout
    assert "It rests on an audit" in Path("r/report.html").read_text()
    last = pd.read_csv("r/ranked.csv", dtype={"id": str})[-40:].set_index("id").probability
    assert last.to_dict() == sheet.set_index("id").outcome.to_dict()


def test_a_sheet_drawn_from_ranked_rows_shows_no_rank_or_probability(run, data):
    run(f"estimate {ROWS} --out findings")
    run("audit findings/ranked.csv --label known --id id --score x --size 40 --out sheet.csv")
    shown = set(pd.read_csv("sheet.csv"))
    assert {"id", "town"} <= shown
    assert not shown & {"rank", "probability", "labeled", "reasons", "known", "x"}
