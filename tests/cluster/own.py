"""Prepare a user's folder for the cluster test, or check what the run made of it."""

import sys
from pathlib import Path

import pandas as pd

EXAMPLES = Path(__file__).parents[2] / "examples"
CONFIG = f"""
preset: smoke
datasets: [pima]
methods: [elkan_noto]
time_limit: 5
variants:
  hung: {{function: "mine:estimate", reads: features}}
own:
  cards: {{file: "{EXAMPLES}/transactions.csv", label: known, id: transaction_id, score: later}}
"""
LATER = pd.read_csv(EXAMPLES / "new_transactions.csv", dtype=str)


def prepare(folder):
    (folder / "mine.yaml").write_text(CONFIG)
    (folder / "mine.py").write_text("def estimate(*_):\n    while True: pass\n")
    (folder / "later").mkdir()
    for at in range(3):
        LATER[100 * at : 100 * at + 100].to_csv(folder / f"later/{at}.csv", index=False)


def check(folder):
    parts = sorted(folder.glob("results/own/cards/scored/*"))
    scored = pd.concat(pd.read_csv(part, dtype={"transaction_id": str}) for part in parts)
    assert scored.transaction_id.tolist() == LATER.transaction_id.tolist()
    assert 20 < scored.score.sum() < 40  # 30 are fraud
    hung = pd.read_json(folder / "results/smoke/main/estimates/pima/hung/0-1.json")
    assert hung.reason.tolist() == ["Passed the time limit of 5 s."] * 2
    print("The parts were scored, and the method that overran was recorded as failed.")


if __name__ == "__main__":
    {"prepare": prepare, "check": check}[sys.argv[1]](Path(sys.argv[2]))
