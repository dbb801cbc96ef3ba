import re
import shutil

import pytest

from tests.workflow.checkout import PUBLISHED, copy_checkout, planned, snakemake

pytestmark = pytest.mark.slow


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
    assert not (checkout / "results/smoke").exists()


def test_a_run_named_reference_has_all_its_work_to_do_outside_the_published_folders(checkout):
    files = planned(checkout, "all", "train_auto", config=["run_name=reference"])
    assert not [file for file in files if file.startswith(PUBLISHED)]
    published = {
        file.name.removesuffix(".gz")
        for folder in PUBLISHED
        for file in (checkout / folder).iterdir()
    }
    assert {file.rpartition("/")[2] for file in files if "/reference/" in file} == published


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"preset": "reference"}, "hold the published run"),
        ({"preset": "smoke/../reference"}, "Valid choices"),
        ({"config": ["run_name=../reference"]}, "'run_name'"),
    ],
)
def test_no_preset_or_run_name_leads_into_the_published_folders(tmp_path, settings, advice):
    presets = copy_checkout(tmp_path) / "workflow/presets"
    shutil.copy(presets / "smoke.yaml", presets / "reference.yaml")
    assert advice in snakemake(tmp_path, "--dry-run", succeeds=False, **settings)


def test_the_workflow_passes_snakemakes_lint(checkout):
    assert "in a good condition" in snakemake(checkout, "--lint", "text")


def test_the_full_protocol_can_be_planned(checkout):
    assert "estimate" in snakemake(checkout, "--dry-run", "--quiet", "rules", preset="paper")


@pytest.mark.parametrize(
    ("flags", "expected"), [((), "off"), (("--max-jobs-per-timespan", "50/1s"), "on")]
)
def test_the_rate_limiter_is_off_unless_the_user_sets_one(checkout, flags, expected):
    (checkout / "Probe").write_text(
        'include: "Snakefile"\nrule probe:\n  output: temp(touch("probe.txt"))\n'
        'onsuccess: print("limiter", "on" if workflow.scheduler.job_rate_limiter else "off")\n'
    )
    assert f"limiter {expected}" in snakemake(checkout, "probe", "-s", "Probe", *flags)


def test_a_job_has_time_for_every_split_to_overrun_and_a_gpu_only_if_it_uses_one(checkout):
    config = ["time_limit=1800", "training={device: cuda}"]
    listing = snakemake(checkout, "estimates", "--dry-run", config=config)
    jobs = re.findall(r"(?ms)^(?:local)?rule (\w+):.*?resources: ([^\n]*)", listing)
    minutes = {
        int(re.search(r"runtime=(\d+)", asked)[1]) for rule, asked in jobs if rule == "estimate"
    }
    assert 2 * 30 < min(minutes) < 2 * 30 + 20
    assert {rule for rule, asked in jobs if "gpu=1" in asked} == {"train_network"}


def test_a_subset_of_data_sets_is_all_that_is_prepared(checkout):
    files = planned(checkout, preset="paper", config=["datasets=[pima]", "repeats=1"])
    assert {file for file in files if file.startswith("data/")} == {"data/processed/pima.npz"}


def test_the_limit_on_gpus_holds_on_a_cluster(checkout):
    """Snakemake's scheduler leaves out the resources with local scope when it submits jobs."""
    (checkout / "Scope").write_text(
        'include: "Snakefile"\nprint("local", workflow.resource_scopes.is_local("gpu"))\n'
    )
    assert "local False" in snakemake(checkout, "--list-rules", "-s", "Scope")
