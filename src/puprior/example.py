"""The tutorial's data: made-up card payments, in which half of the fraud is known.

``python -m puprior.example`` writes them. Given sheets, it fills those in as an investigator would.
"""

from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from puprior.base.files import write_text

FRAUD_SHARE = 0.1
KNOWN_SHARE = 0.5

# Each value's weight among honest payments and among fraudulent ones.
MERCHANTS = {
    "groceries": (30, 3),
    "restaurants": (22, 3),
    "fuel": (14, 8),
    "clothing": (14, 12),
    "travel": (9, 16),
    "electronics": (9, 34),
    "gift cards": (2, 24),
}
CHANNELS = {"shop": (55, 10), "web": (30, 65), "app": (15, 25)}
OPENINGS = {"regular": (40, 8), "monthly": (25, 4), "new": (25, 45), "urgent": (10, 43)}
ITEMS = dict.fromkeys(("order", "purchase", "payment", "booking"), (1, 1))
ENDINGS = {
    "for own use": (45, 15),
    "sent to home address": (35, 10),
    "with express delivery": (12, 35),
    "sent to another address": (8, 40),
}


def payments(n: int, start: str, days: int, first_id: int, seed: int) -> pd.DataFrame:
    """``n`` payments in order of time, with the truth in the column ``fraud``."""
    rng = np.random.default_rng(seed)
    fraud = rng.permutation(n) < FRAUD_SHARE * n

    def pick(weights: dict[str, tuple[int, int]]) -> pd.Series:
        shares = np.array(list(weights.values()), dtype=float).T
        honest, fraudulent = (rng.choice(list(weights), n, p=p / p.sum()) for p in shares)
        return pd.Series(np.where(fraud, fraudulent, honest))

    hours = rng.normal(np.where(fraud, 2, 14), np.where(fraud, 5, 4)) % 24
    minutes = rng.integers(days, size=n) * 1440 + np.floor(hours * 60)
    amount = rng.lognormal(np.where(fraud, 4.9, 3.6), 0.9)
    distance = rng.lognormal(np.where(fraud, 4.2, 2.2), 1.3)
    # An existing rule of thumb, to be evaluated: large payments far from home are suspect.
    rule = np.log(amount) + 0.5 * np.log(distance) + rng.normal(0, 1, n)
    table = pd.DataFrame(
        {
            "time": pd.Timestamp(start) + pd.to_timedelta(minutes, unit="min"),
            "amount": amount.round(2),
            "merchant": pick(MERCHANTS),
            "channel": pick(CHANNELS),
            "distance_km": np.where(rng.random(n) < 0.05, np.nan, distance.round(1)),
            "account_days": rng.gamma(2, np.where(fraud, 120, 450)).astype(int),
            "memo": pick(OPENINGS) + " " + pick(ITEMS) + " " + pick(ENDINGS),
            "rule_score": (100 / (1 + np.exp(6 - rule))).round(1),
            "fraud": fraud,
        }
    ).sort_values("time", kind="stable", ignore_index=True)
    table.insert(0, "transaction_id", [f"{first_id + at:06d}" for at in range(n)])
    return table


def past_payments() -> pd.DataFrame:
    return payments(4000, "2024-01-01", days=91, first_id=1, seed=0)


def files() -> dict[str, bytes]:
    """The content of each file. None holds the truth."""
    past = past_payments()
    later = payments(300, "2024-04-01", days=7, first_id=4001, seed=1)
    frauds = np.flatnonzero(past["fraud"])
    known = np.random.default_rng(2).choice(frauds, round(KNOWN_SHARE * len(frauds)), replace=False)
    past["known"] = past.index.isin(known).astype(int)
    form: dict[str, Any] = {"index": False, "date_format": "%Y-%m-%d %H:%M", "lineterminator": "\n"}
    tables = {"transactions.csv": past, "new_transactions.csv": later}
    return {name: t.drop(columns="fraud").to_csv(**form).encode() for name, t in tables.items()}


def fill_in(path: Path) -> None:
    sheet, keys = pd.read_csv(path, dtype=str, encoding="utf-8-sig"), ["transaction_id", "memo"]
    truth = sheet.reindex(columns=keys).astype(str).merge(past_payments(), "left", keys)["fraud"]
    if "outcome" not in sheet or truth.isna().any():
        raise click.UsageError(f"{path} is not a sheet of the example's transactions.csv.")
    sheet["outcome"] = sheet["outcome"].fillna(truth.astype(int).astype(str))
    write_text(path, sheet.to_csv(index=False, lineterminator="\n"))
    click.echo(f"Checked {len(sheet):,} payments, of which {truth.sum():,} are frauds.")


@click.command()
@click.argument("sheets", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(sheets: tuple[Path, ...]) -> None:
    """Write the example's files here; or fill in the empty outcomes of SHEETS with the truth."""
    for sheet in sheets:
        fill_in(sheet)
    for name, content in ({} if sheets else files()).items():
        if Path(name).exists() and Path(name).read_bytes() != content:
            raise click.UsageError(f"Another {name} is here already. Run this in an empty folder.")
        Path(name).write_bytes(content)
        click.echo(f"Wrote {name}.")


if __name__ == "__main__":
    main()
