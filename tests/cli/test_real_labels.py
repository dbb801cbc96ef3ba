"""Labels as they come about in practice. No test here passes a flag that would excuse them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from puprior.study.datasets.sources import mirror_folder

INCOMES = (mirror_folder() or Path()).resolve() / "everyday" / "incomes.csv.gz"


def table(n, seed, share=0.3, rate=0.4):
    """Four informative columns, the true classes, and known positives drawn at random."""
    rng = np.random.default_rng(seed)
    y = rng.random(n) < share
    s = y & (rng.random(n) < rate)
    values = (rng.normal(size=(n, 4)) + 1.5 * y[:, None]).round(3)
    return rng, pd.DataFrame(values).add_prefix("x"), y, s


def papers():
    rng, _, y, s = table(1500, 0, share=0.2)
    words = np.array(["".join(rng.choice(list("abcdefghilmnoprstu"), 7)) for _ in range(1360)])
    common = 1 / np.arange(1, 1301)

    def text(positive, length):
        drawn = rng.choice(words[:1300], length, p=common / common.sum())
        topical = rng.random(length) < (0.2 if positive else 0.03)
        drawn[topical] = rng.choice(words[1300:], topical.sum())
        return " ".join(drawn)

    texts = {"title": [text(a, 9) for a in y], "abstract": [text(a, 70) for a in y]}
    return rng, pd.DataFrame(texts), y, s


@pytest.fixture
def estimate(run):
    """The command's JSON, once its range and bound have been held against the truth."""

    def estimate(frame, y, s, flags="", widest=0.5):
        frame.assign(known=s.astype(int)).to_csv("data.csv", index=False)
        answer = json.loads(run(f"estimate data.csv --label known --json {flags}").stdout)
        (low, high), truth = answer["interval"], y[~s].mean()
        assert low <= truth <= high <= answer["upper_bound"]
        assert high - low < widest
        doubts = {doubt.pop("code"): doubt for doubt in answer["doubts"]}
        return answer | {"doubts": doubts, "error": abs(answer["alpha"] - truth)}

    return estimate


def test_a_rule_is_named_with_its_threshold_and_naming_its_column_agrees(estimate):
    _, frame, y, _ = table(2000, 2, share=0.4)
    s = y & (frame.x0 > 1.8).to_numpy()
    answer = estimate(frame, y, s)
    assert answer["doubts"] == {"block": {"columns": ["x0"], "rows_with": ["'x0' below 1.81"]}}
    assert answer["bias_check"]["alpha"] == pytest.approx(y[~s].mean(), abs=0.04)
    named = estimate(frame, y, s, "--bias x0")
    assert named["error"] < 0.04
    assert "'x0' below 1.81" in named["bias"]["description"]


def test_a_rule_on_the_only_column_leaves_the_share_open(estimate):
    _, frame, y, _ = table(2000, 2, share=0.4)
    answer = estimate(frame[["x0"]], y, y & (frame.x0 > 1.8).to_numpy(), widest=1.01)
    assert answer["doubts"]["block"]["columns"] == ["x0"]


def test_flags_that_are_true_of_every_known_positive_are_named(estimate):
    rng, frame, y, s = table(1500, 6, share=0.4)
    flags = {f"run{i}": s | (rng.random(len(s)) < 0.4) for i in range(3)}
    assert {*estimate(frame.assign(**flags), y, s)["doubts"]["block"]["columns"]} == {*flags}


def test_a_text_that_only_unlabeled_rows_lack_does_not_pass_for_the_class(estimate):
    rng, frame, y, s = papers()
    frame["abstract"] = frame.abstract.mask(~s & (rng.random(len(s)) < 0.4), "")
    answer = estimate(frame, y, s)
    assert answer["doubts"]["missing_text"]["columns"] == ["abstract"]
    assert answer["interval_if_random"][1] > y[~s].mean()


def test_a_sources_boilerplate_is_left_out(estimate):
    rng, frame, y, s = papers()
    frame["abstract"] += np.where(~s & (rng.random(len(s)) < 0.5), " Copyright The Publisher", "")
    answer = estimate(frame, y, s, widest=0.2)
    assert {*answer["doubts"]["boilerplate"]["words"]} == {"copyright", "the", "publisher"}
    assert answer["error"] < 0.025


def test_labels_that_come_late_spoil_neither_the_share_nor_the_next_month(estimate, run):
    rng, frame, y, s = table(6000, 5, share=0.2)
    day = np.r_[rng.integers(0, 180, 5000), rng.integers(180, 210, 1000)]
    frame["date"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(day, "D")
    answer = estimate(frame[:5000], y[:5000], (s & (day < 150))[:5000], widest=0.3)
    assert answer["doubts"] == {"delay": {"columns": ["date"]}}
    assert answer["error"] < 0.02

    frame[5000:].to_csv("next.csv", index=False)
    run("fit data.csv --label known --model model.pu")
    said = run("predict model.pu next.csv --out scored.csv").output
    low, high, best = map(int, re.search(r"(\d+) to (\d+) .* estimate is (\d+)", said).groups())
    assert low < y[5000:].sum() < high
    assert best == pytest.approx(y[5000:].sum(), rel=0.15)


def test_a_column_that_records_the_labeling_is_left_out_in_every_command(estimate, run):
    rng, frame, y, s = table(3000, 7)
    answer = estimate(frame.assign(fee=np.where(s, rng.integers(10, 99, len(s)), 0)), y, s)
    assert answer["doubts"] == {"leak_left_out": {"columns": ["fee"]}}
    assert answer["error"] < 0.04
    assert "Left out column 'fee'" in run("audit data.csv --label known --out sheet.csv").stderr

    frame.to_csv("without_fee.csv", index=False)
    for kind in "posterior", "forest":
        said = run(f"fit data.csv --label known --kind {kind} --model {kind}.pu").stderr
        assert "Left out column 'fee'" in said
        run(f"predict {kind}.pu without_fee.csv --out {kind}.csv")
        assert ((pd.read_csv(f"{kind}.csv").score > 0.5) == y).mean() > 0.85


def test_a_leak_in_a_small_table_is_left_out_too(estimate):
    rng, frame, y, s = table(300, 74, share=0.4)
    frame["reviews"] = np.where(s, rng.uniform(5, 9, 300), rng.uniform(0, 5, 300)).round(2)
    answer = estimate(frame, y, s)
    assert answer["doubts"] == {"leak_left_out": {"columns": ["reviews"]}}
    assert answer["error"] < 0.08


def test_near_copies_without_an_id_count_as_groups(estimate):
    rng, frame, y, s = table(800, 8)
    copies = np.repeat(np.arange(800), 4)
    noisy = (frame.iloc[copies] + rng.normal(0, 0.01, (3200, 4))).round(3)
    answer = estimate(noisy, y[copies], s[copies])
    assert answer["doubts"]["near_copies"]["groups"] == pytest.approx(800, rel=0.05)
    assert answer["error"] < 0.04


def test_guests_are_no_group(estimate):
    rng, frame, y, s = table(3000, 7)
    frame["customer"] = np.where(rng.random(3000) < 0.5, "guest", np.arange(3000) // 3)
    answer = estimate(frame, y, s, "--group customer")
    assert answer["doubts"]["placeholder"]["rows"] == (frame.customer == "guest").sum()
    assert answer["error"] < 0.04


def test_a_rule_on_a_mostly_empty_column_holds_after_the_top_is_checked(estimate, run):
    rng, frame, y, _ = table(6000, 3, share=0.08)
    has_gain = rng.random(len(y)) < np.where(y, 0.3, 0.04)
    frame["gain"] = (has_gain * rng.lognormal(np.where(y, 9, 7.8), 0.6)).round()
    s = y & (frame.gain >= 5000).to_numpy()
    answer = estimate(frame, y, s, "--out results")
    assert answer["doubts"]["block"]["columns"] == ["gain"]
    ranked = pd.read_csv("results/ranked.csv").row - 1
    top = ranked[~s[ranked]][:200]
    frame["outcome"] = pd.Series(y.astype(int))[top]
    assert estimate(frame, y, s, "--checked outcome")["n_checked"] == 200


@pytest.mark.skipif(not INCOMES.exists(), reason="The mirror has no everyday/incomes.")
def test_real_incomes_that_were_known_by_their_capital_gain(estimate):
    frame = pd.read_csv(INCOMES)
    y = frame.pop("y").to_numpy(bool)
    s = y & (frame.capital_gain >= 5000).to_numpy()
    answer = estimate(frame, y, s, "--out results", widest=0.1)
    assert answer["doubts"] == {
        "block": {"columns": ["capital_gain"], "rows_with": ["'capital_gain' below 5,178"]}
    }
    named = estimate(frame, y, s, "--bias capital_gain", widest=0.3)
    assert "'capital_gain' below 5,178" in named["bias"]["description"]
    assert named["error"] < 0.01
    ranked = pd.read_csv("results/ranked.csv").row - 1
    frame["outcome"] = pd.Series(y.astype(int))[ranked[~s[ranked]][:600]]
    estimate(frame, y, s, "--checked outcome", widest=0.1)


def test_labels_that_are_random_get_no_word_of_bias_or_of_mending(estimate):
    _, frame, y, s = table(3000, 1)
    assert estimate(frame, y, s, widest=0.35)["doubts"] == {}
    _, frame, y, s = papers()
    assert estimate(frame, y, s, widest=0.2)["doubts"] == {}
