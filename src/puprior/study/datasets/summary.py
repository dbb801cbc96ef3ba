"""The table of a run's data sets: what was read, from where, and what could not be had."""

import csv
import io
from typing import Any

COLUMNS = (
    "dataset",
    "status",
    "source",
    "rows",
    "columns",
    "positives",
    "differs",
    "reason",
    "checksums",
)


def summarize(records: dict[str, dict[str, Any]]) -> str:
    """CSV with a row for each set's record, as `store.load_record` gives it."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for name, record in records.items():
        if reason := record.get("unavailable"):
            writer.writerow({"dataset": name, "status": "unavailable", "reason": reason})
        else:
            checksums = "; ".join(f"{file}={sha}" for file, sha in record["checksums"].items())
            writer.writerow(record | {"dataset": name, "status": "ok", "checksums": checksums})
    return text.getvalue()
