import re

import pytest

from tests.workflow.checkout import copy_checkout, snakemake


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("planning"))


@pytest.mark.parametrize(
    ("setting", "advice"),
    [("repeets=2", "'repeats'"), ("datasets=[pyma]", "pima"), ("methods=[tyce]", "'tice'")],
)
def test_a_misspelling_stops_the_run_before_any_job(checkout, setting, advice):
    message = snakemake(checkout, config=[setting], succeeds=False)
    assert advice in message
    assert "Traceback" not in message
    assert not (checkout / "results").exists()


def test_the_workflow_passes_snakemakes_lint(checkout):
    assert "in a good condition" in snakemake(checkout, "--lint", "text")


def test_the_full_run_plans_at_most_8000_jobs(checkout):
    listing = snakemake(checkout, "--dry-run", "--quiet", "rules", preset="paper")
    jobs = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", listing, re.M)}
    assert jobs["estimate"] > 38 * 16
    assert jobs["total"] <= 8000
