import os
import subprocess
import sys

import pytest

SCORES = """
import numpy as np
from puprior.baselines.transforms.paper import Sizes, score_all, score_one
from puprior.scoring.stack import stacked_scores

for columns in 3, 20, 37, 100:
    X = np.random.default_rng(0).normal(size=(400, columns))
    labeled = X[:, 0] + X[:, 1] > 1
    print(stacked_scores(X, labeled).tolist())
    print(score_one("svm_linear", X, labeled).tolist())
for scores in score_all(X[:, :20], labeled, sizes=Sizes(3, 3, 3, device="cpu")).values():
    print(scores.tolist())
"""


@pytest.mark.slow
def test_freshly_compiled_and_cached_kernels_give_the_same_scores(tmp_path):
    """Kernels that may reorder sums are the ones at risk."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh = subprocess.check_output([sys.executable, "-c", SCORES], env=environment)
    assert any(tmp_path.rglob("*.nbc"))
    cached = subprocess.check_output([sys.executable, "-c", SCORES], env=environment)
    assert fresh.splitlines() == cached.splitlines()
