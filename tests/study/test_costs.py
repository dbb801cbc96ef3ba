import pandas as pd
import pytest

from puprior.study.summaries.costs import COMPUTE, JOB, cost_table


@pytest.mark.parametrize(("splits_are_new", "job_seconds"), [(True, 10), (False, float("nan"))])
def test_the_jobs_have_a_total_only_if_every_stage_ran(tmp_path, splits_are_new, job_seconds):
    file = tmp_path / "0-1.tsv"
    file.write_text("s\tmax_rss\n10\t100\n")
    table = cost_table(
        pd.DataFrame({"method": "mine", "seconds": [1.0, 3.0]}),
        pd.DataFrame({"seconds_trees": [4.0, 4.0]}),
        {"transform": [file] * splits_are_new, "mine": [file]},
        {"mine": "Mine"},
    ).set_index("Stage")
    assert table.at["Mine", JOB] == 5
    total = table.loc["Total, over 2 splits", [COMPUTE, JOB]]
    assert [*total] == pytest.approx([6, job_seconds], nan_ok=True)
