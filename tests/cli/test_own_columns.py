"""What a command has written may be the input of the next."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from puprior.files.reading import Forms
from puprior.files.source import Source, load

RNG = np.random.default_rng(0)
LINE = "--label known --id id"
NAMESAKES = {
    "row": RNG.integers(1, 20, 300),
    "score": RNG.random(300),
    "rank": RNG.integers(1, 6, 300),
    "probability": RNG.random(300).round(2),
    "outcome": RNG.choice(["paid", "open"], 300),
    "selected": RNG.integers(2, size=300),
    "reasons": RNG.choice(["price", "moved away"], 300),
}


def features(*paths, **named):
    source = Source(tuple(map(Path, paths)), **{"label": "known", "id": "id"} | named)
    return set(load(source, Forms()).data.sources)


@pytest.fixture(params=[{}, NAMESAKES], ids=["plain", "namesakes"])
def own(request, data):
    """data.csv, perhaps with columns that are called like puprior's; and its features."""
    rows = data.drop(columns="truth").assign(**request.param)
    rows[[*request.param, *data.columns[:-1]]].to_csv("data.csv", index=False)
    return {"x", "y", "town", *request.param}


def test_each_commands_columns_are_left_out_and_the_users_stay(run, own):
    assert features("data.csv") == own
    run(f"estimate data.csv {LINE} --fdr 0.5 --out out --model model.pu")
    run(f"fit data.csv {LINE} --kind forest --prior 0.3 --model forest.pu")
    run("predict model.pu data.csv --out scored.csv")
    run("predict forest.pu data.csv --out voted.csv")
    run("predict model.pu out/ranked.csv --out twice.csv")
    run(f"estimate twice.csv {LINE} --out thrice")
    for path in "out/ranked.csv", "scored.csv", "voted.csv", "twice.csv", "thrice/ranked.csv":
        assert features(path) == own, path


def test_a_sheet_and_a_reviews_finds_bring_no_features(run, own):
    rows = pd.read_csv("data.csv", dtype=str)
    free = {name: f"puprior_{name}" if name in own else name for name in ("outcome", "row")}
    places = {free["row"]: RNG.choice(9000, 300, replace=False) + 1}
    sheet = {free["outcome"]: RNG.integers(2, size=300), "audit_key": "k" + rows.id}
    for added in sheet, {"found_in": RNG.integers(1, 4, 300)}:
        rows.assign(**places, **added).to_csv("written.csv", index=False)
        assert features("written.csv") == own
        assert features("written.csv", "data.csv", label=None, drop=("known",)) == own


def test_the_escape_of_formulas_does_not_tell_two_files_apart(run, data):
    rows = data.assign(id="@" + data.id, town=["+", "=", "'s"] * 100).drop(columns="truth")
    rows.rename(columns={"x": "-log p"}).to_csv("data.csv", index=False)
    run(f"estimate data.csv {LINE} --out out")
    ranked, given = (
        load(Source((Path(p),), "known", id="id"), Forms()) for p in ("out/ranked.csv", "data.csv")
    )
    assert ranked.data.names == given.data.names
    assert set(ranked.column("id")) == set(rows.id)


def test_checks_that_were_typed_into_the_ranking_give_the_same_answer(run, data):
    run(f"estimate data.csv {LINE} --out out")
    ranked = pd.read_csv("out/ranked.csv", dtype=str).sort_values("row", key=pd.to_numeric)
    top = (data.known == 0) & (ranked["rank"].astype(int).to_numpy() < 60)
    checks = data.truth.where(top).to_numpy()
    ranked.insert(2, "seen", checks)
    ranked.to_csv("typed.csv", index=False, sep=";")
    data.drop(columns="truth").assign(seen=checks).to_csv("plain.csv", index=False)
    typed, plain = (
        run(f"estimate {name}.csv {LINE} --checked seen --json") for name in ("typed", "plain")
    )
    assert json.loads(typed.stdout)["interval"] == json.loads(plain.stdout)["interval"]
    assert "'rank', 'probability', 'labeled', 'row', 'reasons': written by puprior" in typed.stderr

    for gone in ["rank", "labeled", "row"], ["probability", "reasons"], ["labeled", "reasons"]:
        ranked.drop(columns=["seen", *gone]).to_csv("fewer.csv", index=False)
        assert features("fewer.csv") == {"x", "y", "town"}
    named = {"label": "labeled", "id": "row", "drop": ("id", "known", "seen", "Rank")}
    assert features("typed.csv", **named, text=("reasons",)) == {"x", "y", "town", "reasons"}


@pytest.mark.parametrize(
    "scores", [RNG.random(300), RNG.random(300).round(3), RNG.normal(size=300)]
)
def test_a_users_own_score_beside_row_numbers_stays(run, data, scores):
    leading = pd.DataFrame({"row": np.arange(1, 301), "score": scores})
    leading.join(data.drop(columns="truth")).to_csv("data.csv", index=False)
    assert "score" in features("data.csv")
