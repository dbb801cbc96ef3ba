"""Filling an audit's sheet for data.csv, and reading the answer."""

import json

import pandas as pd

ROWS = "data.csv --label known --id id --score x"
ESTIMATE = f"estimate {ROWS} --audit sheet.csv"


def fill(data, path="sheet.csv"):
    sheet = pd.read_csv(path, dtype=str)
    sheet["outcome"] = data.set_index("id").truth[sheet.id].to_numpy()
    sheet.to_csv(path, index=False)
    return sheet


def answer(run, line=ESTIMATE):
    found = json.loads(run(f"{line} --json").stdout)
    return found["alpha"], found["interval"], found["audit"]["n_checked"]
