import os
import signal
import time

import numpy as np
import pytest

from puprior.baselines import km
from puprior.data.object import Data
from puprior.prior.registry import REGISTRY, own_method
from puprior.prior.settings import Settings
from puprior.scoring.ranking import Ranking
from puprior.study.jobs.estimates import estimate_rows, isolated
from tests.samples import gaussians

# Python warns of a fork beside pytest-xdist's threads; the workflow's jobs have none.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")


@pytest.mark.parametrize(
    ("work", "limit", "reason"),
    [
        (lambda: 1 / 0, 60, "ZeroDivisionError: division by zero"),
        (lambda: time.sleep(600), 0.05, "time limit of 0.05 s"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), 60, "died with exit code -9"),
    ],
)
def test_every_bad_ending_has_its_reason(work, limit, reason):
    row = isolated(work, limit)
    assert row["status"] == "failed"
    assert reason in row["reason"]


def test_rows_tell_results_skips_and_failures_apart():
    labeled = np.array([True, True, False, False])
    scores = np.array([0.8, 0.8, 0.4, 0.0])

    def row(values, **options):
        settings = Settings(REGISTRY["elkan_noto"], options)
        return estimate_rows(Data(None, labeled), Ranking.of(values), [settings], 60)[0]

    assert (row(scores)["status"], row(scores)["alpha"]) == ("ok", pytest.approx(0.25))
    assert row(scores * 5)["status"] == "skipped"
    assert row(scores, variant="e9")["status"] == "failed"
    assert "'e9'" in row(scores, variant="e9")["reason"]


def on_features(*methods):
    X, s, _ = gaussians(n_labeled=60, n_unlabeled=140, shift=2)
    settings = [Settings(REGISTRY.get(name, name), options) for name, options in methods]
    return estimate_rows(Data(X * np.arange(1, X.shape[1] + 1) ** 3, s == 1), None, settings, 60)


def test_methods_that_share_their_work_give_the_answers_that_they_give_alone():
    scaled, raw = {"standardize": True}, {"standardize": False}
    methods = [("km1", scaled), ("km2", scaled), ("km2", raw), ("pe_dr", scaled), ("pen_l1", raw)]
    alone = [on_features(method)[0]["alpha"] for method in methods]
    assert [row["alpha"] for row in on_features(*methods)] == alone
    assert alone[1] != alone[2]


def test_the_kernel_matrix_is_built_once_and_charged_to_both(monkeypatch, tmp_path):
    calls, build = tmp_path / "calls", km.kernel_matrix
    calls.touch()

    def counted(*arguments):
        calls.write_text(calls.read_text() + "+")
        return build(*arguments)

    monkeypatch.setattr(km, "kernel_matrix", counted)
    monkeypatch.setattr(time, "process_time", lambda: 7.0 * len(calls.read_text()))
    rows = on_features(("km1", {}), ("km2", {}))
    assert (calls.read_text(), [row["seconds"] for row in rows]) == ("+", [7, 7])


def test_a_method_that_crashes_costs_its_companions_nothing():
    crash = own_method("crash", lambda *_: os.kill(os.getpid(), signal.SIGKILL), "features")
    rows = on_features(("pen_l1", {}), (crash, {}), ("pe_dr", {}))
    assert [row["status"] for row in rows] == ["ok", "failed", "ok"]
