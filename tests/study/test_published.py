import json

import pandas as pd
import pytest

from puprior.base.errors import InputError
from puprior.study.planning.published import Unit, plan_work, published_table
from puprior.study.summaries.collect import collect_estimates, read_table
from puprior.study.summaries.verification import beside_published


def rows(method, repeats, **changes):
    about = {"dataset": "toy", "method": method, "status": "ok", "true_alpha": 0.3, "alpha": 0.2}
    return [about | {"repeat": repeat, "commit": "new"} | changes for repeat in repeats]


@pytest.fixture
def table(tmp_path):
    """Its keys look like numbers, as one hash in a hundred does."""
    old = [
        *rows("first", range(3), key="0012345678", commit="12e4567890"),
        *rows("second", range(3), key="0000000002", commit="old"),
        *rows("lost", [0], key="0000000003", status="unavailable"),
    ]
    pd.DataFrame(old).to_csv(tmp_path / "main.csv.gz", index=False)
    return published_table(tmp_path, "main.csv")


def planned(table, keys, repeats, recompute=()):
    units = [Unit(name, f"{table.parent}/{name}{{block}}", key) for name, key in keys.items()]
    return plan_work(units, repeats, [1, 2, 2], table, recompute)


@pytest.mark.parametrize(
    ("keys", "repeats", "recompute", "jobs"),
    [
        ({"first": "0012345678"}, 3, [], []),
        ({"first": "0012345678"}, 2, [], []),
        ({"first": "0012345678"}, 4, [], ["first3-4"]),
        ({"first": "0012345678", "mine": "new"}, 2, [], ["mine0-0", "mine1-2"]),
        ({"first": "other settings"}, 1, [], ["first0-0"]),
        ({"first": "0012345678", "second": "0000000002"}, 1, ["second"], ["second0-0"]),
        ({"lost": "0000000003"}, 1, [], ["lost0-0"]),
    ],
)
def test_only_what_was_not_published_gets_a_job(table, keys, repeats, recompute, jobs):
    files = planned(table, keys, repeats, recompute)["files"]
    assert [file.rpartition("/")[2] for file in files] == jobs


def test_new_rows_join_the_published_ones_that_are_asked_for(table):
    work = planned(table, {"first": "0012345678"}, 4)
    (table.parent / "first3-4").write_text(json.dumps(rows("first", [3, 4])))
    found = collect_estimates(work)[["method", "repeat", "commit"]].to_numpy().tolist()
    assert found == [["first", at, "12e4567890"] for at in range(3)] + [["first", 3, "new"]]


def test_another_data_set_of_the_same_name_is_refused(table):
    work = planned(table, {"first": "0012345678", "mine": "new"}, 1)
    (table.parent / "mine0-0").write_text(json.dumps(rows("mine", [0], true_alpha=0.31)))
    with pytest.raises(InputError, match="toy is not the one of the published estimates"):
        collect_estimates(work)


def test_a_missing_folder_and_a_table_without_keys_are_refused(tmp_path):
    with pytest.raises(InputError, match="names no folder"):
        published_table(tmp_path / "absent", "main.csv")
    pd.DataFrame(rows("first", [0])).to_csv(tmp_path / "main.csv")
    with pytest.raises(InputError, match="does not say which settings"):
        planned(tmp_path / "main.csv", {}, 1)


@pytest.mark.parametrize(
    ("alphas", "verdicts"),
    [
        ([0.2001, 0.25, 0.2], ["agrees", "differs alone", "agrees"]),
        ([0.2001, 0.25, 0.18], ["agrees", "DIFFERS", "DIFFERS"]),
        ([0.6, 0.6, 0.2], ["tipped", "tipped", "agrees"]),
        ([0.2, 0.2, None], ["agrees", "agrees", "DIFFERS"]),
    ],
)
def test_rounding_passes_verification_and_a_change_or_a_failure_does_not(table, alphas, verdicts):
    fresh = pd.DataFrame(rows("first", range(3), key="0012345678")).assign(alpha=alphas)
    fresh["nearby"] = [[0.6, 0.205] if alpha == 0.6 else [alpha] for alpha in alphas]
    fresh.loc[fresh["alpha"].isna(), "status"] = "failed"
    assert beside_published(fresh, read_table(table))["Verdict"].tolist() == verdicts
