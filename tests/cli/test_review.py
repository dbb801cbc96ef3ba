"""``puprior review``, as its users work with it."""

import errno
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import puprior
from puprior.cli import review as command

ROWS = "data.csv --label known --id id"
REVIEW = f"review {ROWS} --out review"


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def fill(data, number):
    path = f"review/round-{number}.csv"
    sheet = read(path)
    sheet["outcome"] = data.set_index("id").truth[sheet.id].astype(str).to_numpy()
    sheet.to_csv(path, index=False)
    return sheet


def state(run, flags=""):
    return json.loads(run(f"{REVIEW} --json {flags}").stdout)


def files():
    return {path.name: path.read_bytes() for path in Path("review").iterdir()}


@pytest.fixture
def sheet(run, data):
    run(f"{REVIEW} --size 40 --recall 0.9")
    return fill(data, 1)


def test_from_the_first_sheet_to_the_stop_as_in_python(run, data, sheet):
    est, number = (
        puprior.estimate_prior(data.set_index("id")[["x", "y", "town"]], data.known.values),
        0,
    )
    while not est.progress.done:
        plan, number = est.plan_review(40, 0.9), number + 1
        assert list(fill(data, number).id) == list(data.id[plan.rows])
        est, now = plan.estimate(data.truth[plan.rows].to_numpy()), state(run)
        assert est.progress.to_dict().items() <= now.items()
    assert now["sheet"] is None
    assert 60 - now["found"] <= now["at_most_left"] <= (100 + now["found"]) / 9
    assert now["n_checked"] < 200
    assert "You may stop: a recall of 90% is proven" in run(REVIEW).stdout
    assert est.resume("review").progress == est.progress

    assert list(sheet) == ["outcome", "row", "id", "x", "y", "town", "audit_key"]
    positives = read("review/positives.csv")
    assert set(positives.id) == set(data.id[(data.known == 1) | (est.outcomes == 1)])
    assert list(positives.found_in.unique()[:3]) == ["known", "round 1", "round 2"]
    method = Path("review/method.txt").read_text()
    assert f"at most {now['at_most_left']} positives" in method and "drawn at random" in method
    assert "Finds against checks" in Path("review/report.html").read_text()

    share = json.loads(run(f"estimate {ROWS} --audit review --out all --json").stdout)
    assert (share["rests_on"], share["hidden_interval"]) == (
        "review",
        [now["found"], now["found"] + now["at_most_left"]],
    )
    assert "Finds against checks" in Path("all/report.html").read_text()
    run(f"fit {ROWS} --audit review --model m.pu")
    assert puprior.load("m.pu").prior_ == pytest.approx(share["alpha"])


def test_puprior_s_own_columns_reach_neither_the_model_nor_the_sheet(run, data, sheet):
    run(f"estimate {ROWS} --out all"), run(REVIEW)
    notes = run("review all/ranked.csv --label known --id id --out other").stderr
    assert "written by puprior" in notes
    assert list(read("other/round-1.csv")) == list(sheet)
    again = run(
        "estimate --positives review/positives.csv --unlabeled data.csv --id id --drop known"
    )
    assert "'found_in', 'row': written by puprior" in again.stderr


def test_running_twice_does_no_harm_and_the_stored_scores_may_go(run, sheet):
    first, before = run(REVIEW), files()
    second = run(REVIEW)
    assert (second.stdout, files()) == (first.stdout, before)
    assert "round-2.csv has no answer yet" in second.stderr
    Path("review/round-2.csv").unlink()
    Path("review", command.FIRST_SCORES).write_text("damaged")
    run(REVIEW)
    assert files()["round-2.csv"] == before["round-2.csv"]


def test_stored_scores_are_not_used_for_other_labels(run, data, sheet):
    before = files()[command.FIRST_SCORES]
    hidden = data.index[(data.truth == 1) & ~data.id.isin(sheet.id) & (data.known == 0)][0]
    data.loc[hidden, "known"] = 1
    data.drop(columns="truth").to_csv("data.csv", index=False)
    assert "all figures refer to today's 199 and 101" in run(REVIEW).stderr
    assert files()[command.FIRST_SCORES] != before


def test_a_corrected_answer_counts(run, data, sheet):
    before = state(run)
    sheet.assign(outcome=["0", *sheet.outcome[1:]]).to_csv("review/round-1.csv", index=False)
    assert state(run)["found"] == before["found"] - 1 == 39


def test_a_sheet_is_split_between_two_people_who_disagree_once(run, sheet):
    sheet.assign(outcome="").to_csv("review/round-1.csv", index=False)
    sheet[:21].to_excel("review/first half.xlsx", index=False)
    sheet[20:].assign(outcome=["no", *sheet.outcome[21:]]).to_csv("review/b.csv", index=False)
    now = state(run)
    assert (now["n_checked"], now["n_undecided"]) == (39, 1)
    assert "0 in b.csv line 2 and 1 in first half.xlsx row 22" in now["warnings"][0]
    assert sheet.id[20] not in set(read("review/round-2.csv").id)


def test_half_a_sheet_counts_and_the_rest_comes_again(run, sheet):
    sheet.assign(outcome=sheet.outcome.where(sheet.index < 15)).to_csv(
        "review/round-1.csv", index=False
    )
    assert "The first 25 are undecided rows" in run(REVIEW).stderr
    assert set(read("review/round-2.csv").id[:25]) == set(sheet.id[15:])
    sheet.to_csv("review/round-1.csv", index=False)
    assert state(run)["n_checked"] == 40


def test_missing_lines_and_foreign_files_are_named(run, data, sheet):
    run(REVIEW), fill(data, 2)[:30].to_csv("review/round-2.csv", index=False)
    Path("review/round-1.csv").unlink()
    Path("review/notes.txt").write_text("a,b\n1,2\n")
    Path("review/~$round-1.xlsx").write_text("a lock")
    foreign, missing = state(run)["warnings"]
    assert "notes.txt" in foreign and "all of round 1, 10 of round 2" in missing
    sheet.drop(columns="audit_key").to_csv("review/round-1.csv", index=False)
    assert "no column 'audit_key'" in run(REVIEW, 2).stderr


def test_a_sheet_that_was_drawn_anew_and_its_old_copy_both_count(run, data, sheet):
    shutil.move("review/round-1.csv", "old.csv")
    run(f"{REVIEW} --size 50"), fill(data, 1)
    shutil.move("old.csv", "review/old.csv")
    assert state(run)["n_checked"] == 50


def test_an_audit_joins_a_review(run, data, sheet):
    run(f"audit {ROWS} --audit review --size 50 --out review/round-2.csv"), fill(data, 2)
    now = state(run)
    assert (now["n_checked"], now["recall"], now["sheet"]) == (90, 0.9, "review/round-3.csv")
    assert 60 - now["found"] <= now["at_most_left"] < 110
    assert "an audit of 50 rows" in run(f"estimate {ROWS} --audit review").stdout


class Killed(BaseException):
    pass


@pytest.mark.parametrize("error", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_run_that_ends_at_any_step_loses_nothing_and_goes_on(run, sheet, monkeypatch, error):
    shutil.copytree("review", "start")
    replace, steps = os.replace, []
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", lambda *paths: (steps.append(paths), replace(*paths)))
        whole, wanted = run(REVIEW).stdout, files()
    assert len(steps) >= 7
    for step in range(len(steps)):
        shutil.rmtree("review"), shutil.copytree("start", "review")
        left = [*range(step)]

        def failing(*paths, left=left):
            if not left:
                raise error
            left.pop(), replace(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", failing)
            if isinstance(error, Killed):
                patch.setattr(Path, "unlink", lambda *_, **__: None)  # nothing is cleaned up
                with pytest.raises(Killed):
                    run(REVIEW)
            else:
                assert "Make room" in run(REVIEW, 1).stderr
        assert run(REVIEW).stdout == whole
        assert {name: text for name, text in files().items() if name[0] != "."} == {
            name: text for name, text in wanted.items() if name[0] != "."
        }


def test_a_stored_folder_is_read_the_same_on_sorted_data(run):
    """The folder is never written anew: it holds the keys and the marks of rows to their format."""
    stored = Path(__file__).parents[1] / "files/review"
    shutil.copytree(stored / "sheets", "review")
    read(stored / "data.csv")[::-1].to_csv("data.csv", index=False)
    now = state(run, "--score score")
    assert [now[key] for key in ("n_checked", "found", "at_most_left", "recall")] == [40, 6, 3, 0.8]


def test_sheets_show_whole_texts(run, data):
    text = 'A long abstract,\nwith "quotes" and é. ' * 900 + data.id
    data.assign(text=text).drop(columns="truth").to_csv("data.csv", index=False)
    run(f"{REVIEW} --score x --size 5")
    sheet = read("review/round-1.csv")
    assert list(sheet.text) == list(text[sheet.row.astype(int) - 1])
