import os
import signal
import time

import numpy as np
import pytest

from puprior.data.object import Data
from puprior.study.jobs.estimates import estimate_row, isolated
from puprior.transforms.scorer import Scorer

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
        scorer = Scorer(Data(None, labeled, values[:, None]), 0, 1)
        return estimate_row("elkan_noto", scorer, options, 60)

    assert (row(scores)["status"], row(scores)["alpha"]) == ("ok", pytest.approx(0.25))
    assert row(scores * 5)["status"] == "skipped"
    assert row(scores, variant="e9")["status"] == "failed"
    assert "'e9'" in row(scores, variant="e9")["reason"]
