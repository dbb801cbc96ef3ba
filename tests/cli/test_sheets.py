"""Answers are read one way and follow their rows, and no output destroys someone's work."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from puprior import InputError, estimate_prior_from_scores
from puprior.data.columns.answers import read_answers, read_outcomes
from puprior.data.ledger import Ledger
from puprior.files.reading import Forms
from puprior.files.sheet.reading import read_sheets
from puprior.files.sheet.writing import new_lines, write_sheet
from puprior.files.source import Source, load
from tests.cli.sheets import ESTIMATE, ROWS, answer, fill

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "outcomes"),
    [
        (["+", "-", "", "'-"], [1, 0, NAN, 0]),
        ([1, "none", "None ", None], [1, 0, 0, NAN]),
        (["Include", "exclude", "Maybe", "?", "NA"], [1, 0, NAN, NAN, NAN]),
        (["1,0", "0.0", True, "FALSE"], [1, 0, 1, 0]),
    ],
)
def test_both_classes_are_recognised(cells, outcomes):
    np.testing.assert_array_equal(read_answers(pd.Series(cells))[0], outcomes)


@pytest.mark.parametrize("cell", ["2", "-1", "x", "0.5", "#NAME?", ".", "yes?", "-"])
def test_any_other_value_is_refused_with_its_place(cell):
    with pytest.raises(InputError, match=r"\(row 2\)"):
        read_answers(pd.Series(["1", "0", cell]))


@pytest.mark.parametrize(
    ("cells", "outcomes"),
    [("+-", [1, 0]), ("1-", [1, NAN]), ("10-", [1, 0, NAN]), ("1- ", [1, 0, NAN])],
)
def test_in_a_column_of_checks_a_dash_is_no_only_where_it_cannot_be_a_gap(cells, outcomes):
    np.testing.assert_array_equal(read_outcomes(pd.Series([*cells])), outcomes)


@pytest.mark.parametrize("words", [("-", "+"), ("none", "1")])
def test_other_spellings_give_the_same_share(run, sheet, words):
    before = answer(run)
    sheet.assign(outcome=np.array(words)[sheet.outcome]).to_csv("sheet.csv", index=False)
    assert answer(run) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(outcome=t.outcome.where(t.outcome == 1)), "Write 0 for every negative"),
        (lambda t: t.assign(outcome=t.outcome.where(t.outcome == 0)), "Write 1 for every positive"),
        (
            lambda t: t.assign(outcome=t.outcome.where(t.outcome == 1)).sort_values("outcome"),
            "Write 0",
        ),
        (
            lambda t: t.assign(outcome=sorted(t.outcome)),
            "is sorted while the other columns are not",
        ),
        (lambda t: t.assign(audit_key=sorted(t.audit_key)).drop(columns="id"), "sort all columns"),
    ],
)
def test_a_sheet_that_may_mean_something_else_is_refused(run, sheet, change, message):
    change(sheet).to_csv("sheet.csv", index=False)
    assert message in run(ESTIMATE, 2).stderr


def test_a_sheet_that_is_sorted_whole_by_its_outcome_or_repeats_a_line_is_read(run, sheet):
    before = answer(run)
    pd.concat([sheet, sheet[:1]]).sort_values("outcome", kind="stable").to_csv(
        "sheet.csv", index=False
    )
    assert answer(run) == before


def test_the_datas_own_outcome_is_never_read_as_the_answers(run, data):
    data.assign(outcome=1).drop(columns="truth").to_csv("data.csv", index=False)
    run("audit data.csv --label known --drop outcome --size 40 --out sheet.csv")
    lines = pd.read_csv("sheet.csv")
    lines.assign(puprior_outcome=data.truth[lines.row - 1].values).to_csv("sheet.csv", index=False)
    data.drop(columns="truth").to_csv("data.csv", index=False)
    assert answer(run, "estimate data.csv --label known --audit sheet.csv")[0] == approx(
        0.3, abs=0.03
    )


def test_ids_may_start_with_an_apostrophe_or_like_a_formula(run, data):
    data["id"] = np.array(["'", "=", "'="])[data.index % 3] + data.id
    data.drop(columns="truth").to_csv("data.csv", index=False)
    run(f"audit {ROWS} --size 40 --out sheet.csv")
    lines = pd.read_csv("sheet.csv")
    lines.assign(outcome=data.truth[lines.row - 1].values).to_csv("sheet.csv", index=False)
    assert answer(run)[2] == 40


def counts(run):
    found = json.loads(run(f"{ESTIMATE} --json").stdout)
    return (
        found["alpha"] * found["n_unlabeled"],
        np.array(found["interval"]) * found["n_unlabeled"],
        found,
    )


def test_a_row_that_becomes_known_leaves_the_pile_and_the_count(run, data, sheet):
    hidden, interval, _ = counts(run)
    for on_sheet in False, True:
        rows = data.index[(data.truth > data.known) & (data.id.isin(sheet.id) == on_sheet)]
        changed = data.assign(known=data.known | (data.index == rows[0]))
        changed.drop(columns="truth").to_csv("data.csv", index=False)
        now, ends, found = counts(run)
        assert (now, ends) == (approx(hidden - 1), approx(interval - 1, abs=0.1))
        assert found["doubts"][-1]["code"] == "pile_changed"


def test_new_rows_may_be_anything_until_an_audit_has_drawn_from_them(run, data, sheet):
    _, interval, _ = counts(run)
    new = data[data.truth > data.known].assign(id=lambda t: "n" + t.id, x=lambda t: t.x - 4)
    grown = pd.concat([new, data])
    grown.drop(columns="truth").to_csv("data.csv", index=False)
    _, ends, found = counts(run)
    assert ends == approx(interval + np.array([0, 60]), abs=0.5)
    assert "say nothing of the 60 new rows" in found["warnings"][-1]
    run(f"audit {ROWS} --audit sheet.csv --size 100 --out more.csv"), fill(grown, "more.csv")
    shutil.move("more.csv", "sheet.csv")
    low, high = counts(run)[1]
    assert low < 120 < high < low + 40


def table(rng, kind):
    """Rows with cells of their own, or so few values that many are equal."""
    own = {"amount": rng.normal(size=120).round(4)} if kind == "measured" else {}
    coarse = {"flag": rng.random(120) < 0.05, "town": rng.choice(["Bonn", "Graz", "=Lyon"], 120)}
    ids = {"id": [f"{'aA'[at % 2]}{at // 2:03d}" for at in range(120)]}
    return pd.DataFrame(ids | own | coarse | {"known": np.arange(120) < 20, "true_row": range(120)})


def shuffled(frame, rng):
    return frame.sample(frac=1, random_state=rng)


DATA_EDITS = {
    "sort": lambda t, rng: t.sort_values("town", kind="stable"),
    "sort below the known rows": lambda t, rng: pd.concat([t[t.known], shuffled(t[~t.known], rng)]),
    "grow": lambda t, rng: pd.concat(
        [t, t[-9:].assign(id=lambda n: "n" + n.id, town="Metz", true_row=-1)]
    ),
    "grow at the top": lambda t, rng: pd.concat(
        [t[-1:].assign(id="top", town="Metz", true_row=-1), t]
    ),
    "gain a known positive": lambda t, rng: t.assign(known=t.known | (t.true_row == 50)),
    "add a column": lambda t, rng: t.assign(note="seen"),
    "order the columns anew": lambda t, rng: t[t.columns[::-1]],
    "remove a row": lambda t, rng: t[t.true_row != 77],
}
SHEET_EDITS = {
    "sort": shuffled,
    "add notes": lambda t, rng: t.assign(remark="hard, to say"),
    "keep two columns": lambda t, rng: t[["audit_key", "outcome"]],
    "use words": lambda t, rng: t.replace({"outcome": {"1": "Yes", "0": "no"}}),
    "repeat lines": lambda t, rng: pd.concat([t, t[:3]]),
    "lose lines": lambda t, rng: t[3:],
}
SAVES = {
    "a.csv": lambda t, path: t.to_csv(path, index=False),
    "b.csv": lambda t, path: t.to_csv(path, index=False, sep=";", encoding="utf-16"),
    "c.xlsx": lambda t, path: t.to_excel(path, index=False, startrow=2),
}


@pytest.mark.filterwarnings("ignore::puprior.EstimateWarning")
@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.sampled_from(["measured", "coarse"]),
    st.booleans(),
    st.lists(st.sampled_from([*DATA_EDITS]), max_size=3, unique=True),
    st.lists(st.sampled_from([*SHEET_EDITS]), max_size=3, unique=True),
    st.lists(st.sampled_from([*SAVES]), min_size=1, max_size=2, unique=True),
)
def test_each_answer_reaches_its_row_or_the_run_is_refused(
    tmp_path_factory, seed, kind, has_id, data_edits, sheet_edits, saves
):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("edits")

    def loaded(frame):
        frame.drop(columns=["true_row", *["id"] * (not has_id)]).to_csv(
            folder / "d.csv", index=False
        )
        return load(Source((folder / "d.csv",), "known", id="id" if has_id else None), Forms())

    frame, truth = table(rng, kind), (rng.random(120) < 0.5) | (np.arange(120) == 50)
    est = estimate_prior_from_scores(rng.random(120), frame.known)
    plan = est.plan_audit(30) if seed % 2 else est.plan_review(30)
    write_sheet(
        folder / "s.csv", new_lines(loaded(frame), plan.round._replace(outcomes=truth[plan.rows]))
    )
    lines = pd.read_csv(folder / "s.csv", dtype=str)
    for edit in sheet_edits:
        lines = SHEET_EDITS[edit](lines, rng)
    (folder / "in").mkdir()
    for at, name in enumerate(saves):
        SAVES[name](lines[at :: len(saves)], folder / "in" / name)
    for edit in data_edits:
        frame = DATA_EDITS[edit](frame, rng)

    try:
        outcomes = Ledger((*read_sheets(folder / "in", loaded(frame)).rounds,)).outcomes(len(frame))
    except InputError:
        moved = {"sort", "sort below the known rows", "grow at the top"} & {*data_edits}
        is_hard = "add a column" in data_edits or (moved and kind == "coarse")
        assert "remove a row" in data_edits or (is_hard and not has_id)
    else:
        reached = frame.true_row[~np.isnan(outcomes)]
        assert len(reached) == lines.audit_key.nunique() and set(reached) <= set(plan.rows)
        np.testing.assert_array_equal(outcomes[~np.isnan(outcomes)], truth[reached])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("flags", ["--id id", ""])
def test_a_sheet_survives_libreoffice(run, data, flags, tmp_path):
    odd = [
        "SEPT2",
        "1-2",
        "=1+1",
        "1234567890123456789",
        "'x",
        "1e5",
        "Zoë",
        "TRUE",
        "+49 30",
        "5%",
    ]
    data.loc[data.index[data.known == 0][:10], "id"] = odd
    data.assign(day="2024-03-01", text='two\nlines, "quoted"').drop(columns="truth").to_csv(
        "data.csv", index=False
    )
    rows = f"data.csv --label known --score x {flags}"
    run(f"audit {rows} --size 200 --out sheet.csv")
    lines = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False)
    lines["outcome"] = np.array(["-", "+"])[data.truth[lines.row.astype(int) - 1]]
    lines.to_csv("sheet.csv", index=False)
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--convert-to"]
    subprocess.run(
        [*office, "xlsx", "--infilter=CSV:44,34,76,1,,0,false,true", "sheet.csv"], check=True
    )
    subprocess.run(
        [*office, "csv:Text - txt - csv (StarCalc):59,34,76", "--outdir", "back", "sheet.xlsx"],
        check=True,
    )
    for path in "sheet.xlsx", "back/sheet.csv":
        assert answer(run, f"estimate {rows} --audit {path}") == (0.3, approx([0.3, 0.3]), 200)


@pytest.mark.parametrize("name", ["sheet.xlsx", "titled.csv"])
def test_a_sheet_in_any_form_is_not_overwritten(run, sheet, name):
    sheet.to_excel("sheet.xlsx", index=False)
    Path("titled.csv").write_text("Our audit\n" + Path("sheet.csv").read_text())
    before = Path(name).read_bytes()
    run("fit data.csv --label known --id id --model m.pu")
    assert "would be lost" in run(f"predict m.pu data.csv --out {name}", 2).stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("estimate data.csv --label known --score x --out r", "r/ranked.csv"),
        ("estimate data.csv --label known --score x --out r", "r/report.html"),
        ("estimate data.csv --label known --model m.pu", "m.pu"),
        ("fit data.csv --label known --model m.pu", "m.pu"),
        ("predict m.pu data.csv --out scored.csv", "scored.csv"),
        ("review data.csv --label known --checked seen --out r", "r/positives.csv"),
    ],
)
def test_an_output_is_replaced_only_while_it_is_as_written(run, data, line, output):
    seen = data.truth.where(data.index < 30)
    data.assign(seen=seen.where(data.known == 0)).drop(columns="truth").to_csv(
        "data.csv", index=False
    )
    if "predict" in line:
        run("fit data.csv --label known --model m.pu")
    path = Path(output)
    run(line), run(line + " --seed 1" * ("predict" not in line))
    assert not [*path.parent.glob("*.kept*")]
    for name in "kept", "kept-2":
        path.write_bytes(edited := path.read_bytes() + name.encode())
        assert "was edited, or not written by puprior" in run(line).stderr
        assert path.with_stem(f"{path.stem}.{name}").read_bytes() == edited != path.read_bytes()
