import json
import re
from pathlib import Path

import pandas as pd
from pytest import approx

ROWS = "data.csv --label known --id id"


def test_segments_a_short_list_and_reasons_reach_every_output(run, data):
    data.drop(columns="truth").replace("Graz", "<i>Graz").to_csv("data.csv", index=False)
    result = run(f"estimate {ROWS} --by town --fdr 0.3 --out r")
    stored = json.loads(Path("r/estimate.json").read_text())
    ranked = pd.read_csv("r/ranked.csv", dtype={"id": str})
    page = Path("r/report.html").read_text()

    truth = data[data.known == 0].groupby("town").truth.mean()
    towns = pd.DataFrame(stored["segments"]["town"])
    assert towns.hidden_positives.sum() == approx(stored["alpha"] * 200)
    assert (
        truth[towns.value.str[-4:]].reset_index(drop=True).between(towns.lower, towns.upper).all()
    )
    assert "<i>Graz" in result.stdout
    assert "&lt;i&gt;Graz" in page
    assert "<i>Graz" not in page

    selected = ranked[ranked.selected == 1]
    assert len(selected) == stored["short_list"]["rows"] > 40
    assert data.set_index("id").truth[selected.id].mean() >= 0.7
    assert f"the top {len(selected)} unchecked rows" in result.stdout
    assert "few negatives looking just like positives" in result.stdout

    assert ranked.reasons[ranked.labeled == 1].isna().all()
    assert selected.reasons[:40].str.match("[xy] is high").all()
    assert f"<bdi>{selected.id.iloc[0]}</bdi>" in page
    assert selected.reasons.iloc[0] in page


def test_a_column_of_checks_counts_and_is_no_feature(run, data):
    done = data[data.known == 0].nlargest(70, "x").truth
    data.drop(columns="truth").assign(seen=done).to_csv("data.csv", index=False)
    result = run(f"estimate {ROWS} --checked seen --fdr 0.99 --out r")
    stored = json.loads(Path("r/estimate.json").read_text())
    assert (stored["n_checked"], stored["n_found"], stored["n_labeled"]) == (70, done.sum(), 100)
    assert stored["alpha"] == approx(0.3, abs=0.02)
    assert [each["kind"] for each in stored["columns"] if each["name"] == "seen"] == ["checks"]
    assert f"70 rows, of which {done.sum()} are positive" in result.stdout
    assert pd.read_csv("r/ranked.csv").seen[-70:].notna().all()


def test_predict_counts_the_batch_itself_and_notices_drift(run, data):
    run(f"fit {ROWS} --model m.pu")
    data[data.truth == 0].to_csv("none.csv", index=False)
    result = run("predict m.pu none.csv --adjust --out scored.csv")
    assert re.search(r"; 0 to \d+ are positive \(90% interval; the estimate is 0\)", result.stdout)
    assert "Warning" not in result.stderr
    assert pd.read_csv("scored.csv").score.sum() < 0.5

    data.assign(x=data.x * 60).to_csv("drifted.csv", index=False)
    assert "The values of 'x' are unlike" in run("predict m.pu drifted.csv").stderr


def test_evaluate_widens_its_ranges_by_the_priors_interval(run, data):
    line = f"evaluate {ROWS} --score x --prior 0.3 --threshold 2 --json"
    exact, loose = (
        json.loads(run(line + more).stdout)["intervals"]["precision"]
        for more in ("", " --prior-interval 0.15 0.35")
    )
    truth = data.query("known == 0 and x >= 2").truth.mean()
    assert loose[0] < exact[0] - 0.1 < exact[0] < truth < exact[1]


def test_segments_follow_the_flags_for_dates_and_decimals(run, data):
    rows = data.assign(
        day=["01/02/2024", "01/03/2024", "02/03/2024"] * 100, fee=["1,250", "5", "7"] * 100
    )
    rows.drop(columns="truth").to_csv("data.csv", index=False)
    flags = "--dates day-first --decimal point --by day --by fee --json"
    found = json.loads(run(f"estimate data.csv --label known {flags}").stdout)["segments"]
    assert [line["value"] for line in found["day"]] == ["2024-02", "2024-03"]
    assert [line["value"] for line in found["fee"]] == ["5", "7", "1250"]
