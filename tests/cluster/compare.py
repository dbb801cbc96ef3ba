"""Fail unless two working directories hold the same estimates."""

import sys
from pathlib import Path

import pandas as pd


def estimates(folder):
    files = sorted(Path(folder).glob("results/*/*/estimates/*/*/*.json"))
    return pd.concat(map(pd.read_json, files), ignore_index=True).drop(columns="seconds")


if __name__ == "__main__":
    first, second = map(estimates, sys.argv[1:])
    assert (first["status"] == "ok").all()
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    print(f"All {len(first)} estimates are identical.")
