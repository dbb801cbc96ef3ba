"""The smoke preset through real Snakemake, and what a later run does again."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from puprior import estimate_prior_from_scores
from puprior.study.outputs.publish import COPIES, publish
from tests.samples import gaussians
from tests.workflow.checkout import (
    ENVIRONMENT,
    ROOT,
    command,
    copy_checkout,
    planned,
    snakemake,
)

pytestmark = pytest.mark.xdist_group("smoke")

MAIN, TABLES = "results/smoke/main", "results/smoke/tables/default"
EDIT = "\nprint('edited')\n"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("smoke"), link_source=True)
    (folder / "terminal.txt").write_text(snakemake(folder))
    return folder


@pytest.fixture(scope="module")
def source(run):
    """The run's library, as a copy that a test may edit."""
    (run / "src").unlink()
    return shutil.copytree(ROOT / "src", run / "src") / "puprior"


def work(files):
    """Planned files other than tables and figures."""
    return {file for file in files if "/tables/" not in file and not file.startswith("figures/")}


def estimates_of(method, datasets=("pima", "concrete"), block="0-1"):
    return {f"{MAIN}/estimates/{dataset}/{method}/{block}.json" for dataset in datasets}


@contextmanager
def changed(file, addition=None):
    """Append to a file, or without an addition remove it; then put it back as it was."""
    aside = file.rename(file.with_suffix(".aside"))
    if addition:
        file.write_text(aside.read_text() + addition)
    try:
        yield
    finally:
        aside.replace(file)


@contextmanager
def replaced(file, old, new):
    text = file.read_text()
    assert old in text
    with changed(file):
        file.write_text(text.replace(old, new))
        yield


def test_it_ends_with_tables_and_figures_and_says_where(run):
    assert f"Tables: {TABLES}/" in (run / "terminal.txt").read_text()
    for figure in ("figure1_ideal_curve", "figure2_errors", "figure3_curves", "figure4_inputs"):
        assert (run / f"figures/smoke/default/{figure}.pdf").read_bytes().startswith(b"%PDF")
        assert (run / f"figures/smoke/default/{figure}.png").read_bytes().startswith(b"\x89PNG")

    rows = pd.read_csv(run / TABLES / "main_estimates.csv")
    assert (rows["status"] == "ok").all()
    assert len(rows) == 2 * 2 * 3
    pima = rows.query("dataset == 'pima' and method == 'distcurve'")
    assert list(pima["true_alpha"]) == pytest.approx([168 / 668] * 2)
    table = pd.read_csv(run / TABLES / "table2_mae.csv", index_col="Data set")
    assert table.at["Pima", "DistCurve"] == pytest.approx((pima["alpha"] - 168 / 668).abs().mean())


def test_the_tables_agree_with_each_other(run):
    def table(name, index):
        return pd.read_csv(run / TABLES / f"{name}.csv", index_col=index)

    mae = table("table2_mae", "Data set").at["Mean of 2 sets", "DistCurve"]
    assert table("table1_ranks", "Method").at["DistCurve", "MAE"] == pytest.approx(mae)
    sizes = table("network_sizes", "Method").loc["DistCurve"]
    assert sizes["Large"] == pytest.approx(mae)
    assert sizes["Small"] != pytest.approx(mae)
    compared = table("published_methods", ["Data", "Method"]).loc["all", "DistCurve"]
    assert compared["Difference"] == pytest.approx(mae - (0.077 + 0.061) / 2)


@pytest.mark.slow
def test_the_report_has_every_table_and_figure_with_a_caption(run):
    snakemake(run, "--report", "report.html")
    page = (run / "report.html").read_text()
    shown = [*run.glob("figures/smoke/default/*.png"), *(run / TABLES).glob("*.tex")]
    assert len(shown) > 25
    for file in shown:
        assert file.name.replace(".tex", ".csv") in page
    assert "An idealised distance curve" in page


def test_the_run_records_what_it_was_made_from(run):
    record = json.loads((run / TABLES / "run.json").read_text())
    assert record["config"]["repeats"] == 2
    assert record["packages"]["pandas"] == pd.__version__
    assert [len(digest) for digest in record["inputs"]["pima"]["checksums"].values()] == [64]


@pytest.mark.slow
def test_a_second_run_does_nothing(run):
    assert "Nothing to be done" in snakemake(run)


@pytest.mark.slow
def test_a_deleted_estimate_is_rebuilt_alone_with_its_tables(run):
    (deleted,) = estimates_of("tice", ["pima"])
    with changed(run / deleted):
        files = planned(run)
    assert work(files) == {deleted}
    assert f"{TABLES}/table2_mae.csv" in files


@pytest.mark.slow
def test_a_methods_source_reruns_that_method_and_the_tables(run, source):
    with changed(source / "baselines/tice.py", EDIT):
        files = planned(run)
    assert work(files) == {
        *estimates_of("tice"),
        "results/smoke/sweep/estimates/pima/tice/0-1.json",
    }
    assert f"{TABLES}/table2_mae.csv" in files


@pytest.mark.slow
def test_imported_code_counts_as_a_stages_source(run, source):
    with changed(source / "baselines/transforms/svm.py", EDIT):
        files = planned(run, "estimates")
    assert f"{MAIN}/transforms/pima/0-1.npz" in files
    assert files >= estimates_of("elkan_noto")
    assert not files & estimates_of("tice")


@pytest.mark.slow
def test_a_methods_entry_reruns_it_and_a_reworded_error_nothing(run, source):
    entry = '"tice", "TIcE", _FEATURES, "baselines.tice"'
    with replaced(source / "prior/registry.py", entry, entry.replace(".tice", ".pe_dr")):
        assert planned(run, "estimates") == estimates_of("tice")
    with replaced(source / "base/parallel.py", "must be a number of", "has to be a number of"):
        assert not planned(run)


@pytest.mark.slow
def test_a_methods_settings_rerun_that_method(run):
    files = planned(run, "estimates", config=["options={elkan_noto: {variant: e2}}"])
    assert files == estimates_of("elkan_noto")


@pytest.mark.slow
def test_more_repeats_data_sets_and_methods_reuse_all_finished_work(run, source):
    more = ["repeats=4", "datasets=[pima,concrete,wine]", "methods=[distcurve,elkan_noto,tice,bbe]"]
    another = "\n_ALL += (Method('new', 'New', _SCORE, 'baselines.bbe'),)\n"
    with changed(source / "prior/registry.py", another):
        files = planned(run, config=more)
    assert files >= estimates_of("tice", block="2-3") | estimates_of("bbe", ["pima", "wine"])
    assert not [file for file in files if (run / file).exists()]


@pytest.mark.slow
def test_shipped_weights_spare_the_simulation_and_training(run):
    assert work(planned(run, config=["network=shipped"])) == estimates_of("distcurve")


@pytest.mark.slow
def test_a_killed_run_on_one_core_resumes_to_the_numbers_of_two(run, tmp_path):
    copy_checkout(tmp_path)
    settings = {"config": ["datasets=[pima]", "methods=[distcurve]"], "cores": 1}
    victim = subprocess.Popen(
        command("estimates", **settings),
        cwd=tmp_path,
        env=ENVIRONMENT,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    while not any(tmp_path.glob("results/smoke/logs/transform/**/*.log")):
        assert victim.poll() is None
        time.sleep(0.02)
    os.killpg(victim.pid, signal.SIGKILL)
    victim.wait()
    (file,) = estimates_of("distcurve", ["pima"])
    assert not (tmp_path / file).exists()

    snakemake(tmp_path, "--unlock", **settings)
    snakemake(tmp_path, "estimates", **settings)
    # This copy of the source is in no repository, so it has no commit.
    resumed, whole = (
        pd.read_json(folder / file).drop(columns=["seconds", "commit"])
        for folder in (tmp_path, run)
    )
    pd.testing.assert_frame_equal(resumed, whole, check_exact=True)


@pytest.mark.slow
def test_a_published_run_gains_a_method_and_a_repeat_without_redoing_anything(run, tmp_path):
    copy_checkout(tmp_path, link_source=True)
    for folder, tracked in zip((TABLES, "figures/smoke/default"), COPIES, strict=True):
        shutil.rmtree(tmp_path / COPIES[tracked])
        shutil.copytree(run / folder, tmp_path / tracked)
    publish(tmp_path)
    resumed = ["resume_from=results/reference"]
    assert not [file for file in work(planned(tmp_path, config=resumed)) if "results/" in file]

    (tmp_path / "mine.py").write_text("def share(values, labeled, seed):\n    return 0.25")
    mine = ["run_name=mine", "variants={mine: {function: 'mine:share', reads: features}}"]
    snakemake(tmp_path, config=[*resumed, *mine])
    made = {file.relative_to(tmp_path).as_posix() for file in tmp_path.glob(f"{MAIN}/**/*.*")}
    splits = {f"{MAIN}/splits/{name}/0-1.npz" for name in ("pima", "concrete")}
    assert made == estimates_of("mine") | splits
    for name in "table2_mae", "sweep", "forest_comparison", "bias_table", "selection":
        now, before = (
            pd.read_csv(folder / f"{name}.csv")
            for folder in (tmp_path / "results/smoke/tables/mine", run / TABLES)
        )
        pd.testing.assert_frame_equal(now.drop(columns="mine", errors="ignore"), before, atol=1e-6)
    assert "| mine |" in (tmp_path / "results/smoke/tables/mine/table1_all_methods.md").read_text()

    more = planned(tmp_path, "estimates", config=[*resumed, "repeats=3", "network=shipped"])
    assert {Path(file).stem.removesuffix(".seconds") for file in more} == {"2-3"}
    other = planned(tmp_path, "estimates", config=[*resumed, "options={elkan_noto: {variant: e2}}"])
    assert {file for file in other if "/estimates/" in file} == estimates_of("elkan_noto")


@pytest.mark.slow
def test_a_method_past_its_time_limit_stays_in_the_tables_with_its_reason(tmp_path):
    copy_checkout(tmp_path)
    with (tmp_path / "src/puprior/baselines/bbe.py").open("a") as file:
        file.write(
            "\nimport time\nestimate = lambda sample: time.sleep(sample.n_labeled // 100 * 600)"
        )
    config = ["datasets=[pima]", "methods=[bbe]", "time_limit=0.2", "run_name=limit"]
    snakemake(tmp_path, "mae_table", config=config)
    rows = pd.read_csv(tmp_path / "results/smoke/tables/limit/main_estimates.csv")
    assert list(rows["reason"]) == ["Passed the time limit of 0.2 s."] * 2
    table = (tmp_path / "results/smoke/tables/limit/table2_mae.md").read_text()
    assert "BBE failed on 2 of 2 splits" in table


@pytest.mark.filterwarnings("ignore:The labeled positives can hardly be told apart")
@pytest.mark.slow
def test_the_default_estimators_network_trains_to_usable_weights(tmp_path):
    snakemake(copy_checkout(tmp_path), "train_auto")
    options = {"weights": tmp_path / "results/smoke/auto/auto.npz"}
    alphas = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    samples = [gaussians(alpha, d=1, seed=seed)[:2] for seed, alpha in enumerate(alphas)]
    own = [estimate_prior_from_scores(X, s, options=options) for X, s in samples]
    found, (lower, upper) = np.array([e.alpha for e in own]), np.array([e.interval for e in own]).T

    best_constants_error = np.abs(alphas - np.median(alphas)).mean()
    assert np.abs(found - alphas).mean() < best_constants_error / 2
    assert (np.diff(found) > 0).all()
    assert ((lower <= alphas) & (alphas <= upper)).sum() >= 4
    assert (upper - lower).mean() < 0.6  # an interval that ignores the data needs 0.9
    assert found[0] != estimate_prior_from_scores(*samples[0]).alpha
