"""The published estimates against today's code, without the mirror."""

import pytest

from tests.workflow.checkout import copy_checkout, snakemake

pytestmark = pytest.mark.slow


def test_the_published_estimates_are_found_again_and_a_changed_method_is_not(tmp_path):
    copy_checkout(tmp_path)
    printed = snakemake(tmp_path, "verify", preset="paper", config=["offline=true"])
    assert "agrees with the published run, on 144 estimates" in printed

    file = tmp_path / "src/puprior/baselines/elkan_noto.py"
    file.write_text(
        file.read_text()
        + "\nright = estimate\n"
        + "def estimate(sample):\n    return Share(0.9 * right(sample).alpha)\n"
    )
    printed = snakemake(tmp_path, "verify", preset="paper", config=["offline=true"], succeeds=False)
    assert "no longer give the published estimates: elkan_noto." in printed
