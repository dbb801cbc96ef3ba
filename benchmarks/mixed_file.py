"""A large made-up CSV file with every kind of column, about 200 bytes a row."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from puprior.base.arrays import Mask

BLOCK = 100_000
WORDS = np.array(
    [f"{a}{b}{c}" for a in ("re", "un", "de", "co") for b in "bdfgklmpst" for c in "aeiou"]
)


def write_mixed(path: Path, n_rows: int) -> Mask:
    """Write it, and return the true classes. A tenth is positive, and a fifth of that known."""
    truth = []
    with path.open("wb") as file:
        for start in range(0, n_rows, BLOCK):
            frame, y = _block(start, min(BLOCK, n_rows - start))
            # Polars writes what pandas would, in a tenth of the time.
            pl.from_pandas(frame).write_csv(file, include_header=not start, datetime_format="%F %T")
            truth.append(y)
    return np.concatenate(truth)


def _block(start: int, n: int) -> tuple[pd.DataFrame, Mask]:
    rng = np.random.default_rng(start)
    y = rng.random(n) < 0.1
    numbers = (rng.normal(size=(n, 12)) + y[:, None] * np.linspace(1.6, 0, 12)).round(4)
    numbers[rng.random(numbers.shape) < 0.02] = np.nan
    words = WORDS[(rng.zipf(1.3, (n, 8)) + 3 * y[:, None]) % len(WORDS)]
    seconds = pd.to_timedelta(rng.integers(700 * 86_400, size=n), "s")
    columns = {
        "id": [f"T{at:09d}" for at in range(start, start + n)],
        "time": pd.Timestamp("2023-01-01") + seconds,
        **{f"x{at}": values for at, values in enumerate(numbers.T)},
        "amount": rng.lognormal(3 + y).round(2),
        "channel": rng.choice(["web", "shop", "phone", "mobile app"], n),
        "country": np.char.add("country ", rng.integers(20, size=n).astype(str)),
        "merchant": np.char.add("merchant-", (rng.zipf(1.2, n) % 5000).astype(str)),
        "memo": [f"{' '.join(row[:5])}, {' '.join(row[5:])}" for row in words.tolist()],
        "known": (y & (rng.random(n) < 0.2)).astype(int),
    }
    return pd.DataFrame(columns), y
