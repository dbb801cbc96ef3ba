"""Accuracy of ``method="auto"`` when only a share of the positives can be recognised.

Run as a module, it prints the full tables: ``python -m benchmarks.bench_recognisable [SEED]``.
"""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd
import yaml
from numpy.random import Generator

from benchmarks.development import LIST, Run, load
from benchmarks.harness import Row
from puprior import estimate_prior, estimate_prior_from_scores
from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import EstimateWarning
from puprior.base.seeds import derive_seed

SEED = 1
"""Seed 0 made the problems on which the settings were chosen."""
SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
FAR = 6
"""Standard deviations from the negatives to the recognisable positives."""
NOISES: dict[str, Callable[[Generator, int], Floats]] = {
    "normal": lambda rng, size: rng.standard_normal(size),
    "logistic": lambda rng, size: rng.logistic(0, 0.55, size),
    "skewed": lambda rng, size: (rng.gamma(4, size=size) - 4) / 2,
    "uniform": lambda rng, size: rng.uniform(-1.73, 1.73, size),
}
"""Shapes of the scores within a class, each with a standard deviation of about 1."""
MIN_ROWS = 5000
"""Smaller development sets have too few negatives to lend."""


def run() -> Iterator[Row]:
    for name, table in tables(SEED):
        yield from targets(name, table)


def tables(seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, problems in groups(seed).items():
        yield name, measure(problems, seed)


def groups(seed: int) -> dict[str, Iterator[Run]]:
    varied = product(NOISES, (0, 0.7, 1.5), (0.03, 0.1, 0.3, 0.6))
    settings = [{"noise": noise, "shift": shift, "alpha": alpha} for noise, shift, alpha in varied]
    sizes = (300, 3000), (1000, 10_000), (10_000, 100_000)
    return {
        "A fifth recognisable": ideal_runs(seed, [0.2], 20, [{}]),
        "10 to 60 % recognisable": ideal_runs(seed, SHARES, 20, [{}]),
        **{
            f"Other shapes and priors, {size[0]:,} labeled": ideal_runs(
                seed, SHARES, 1, [each | {"sizes": size} for each in settings]
            )
            for size in sizes
        },
        "Development sets": development_runs(seed),
    }


def ideal_runs(
    seed: int, shares: Iterable[float], repeats: int, settings: list[dict]
) -> Iterator[Run]:
    for share, setting, repeat in product(shares, settings, range(repeats)):
        rng = np.random.default_rng(derive_seed(seed, share, str(setting), repeat))
        yield ideal(rng, share, **setting)


def ideal(
    rng: Generator,
    share: float,
    *,
    noise: str = "normal",
    shift: float = 0.7,
    alpha: float = 0.1,
    sizes: tuple[int, int] = (3000, 30_000),
) -> Run:
    """Scores in which ``share`` of the positives stand far out and the rest move by ``shift``."""
    rows = np.arange(sum(sizes))
    y = rows < sizes[0] + round(alpha * sizes[1])
    means = y * np.where(rng.random(len(y)) < share, FAR, shift)
    return Run(noise, str(share), means + NOISES[noise](rng, len(y)), rows < sizes[0], y)


def development_runs(seed: int) -> Iterator[Run]:
    for name, entry in yaml.safe_load(LIST.read_text())["datasets"].items():
        X, y = load(entry)
        if len(y) < MIN_ROWS:
            continue
        for share, alpha in product((0.1, 0.3, 0.6), (0.1, 0.3)):
            rng = np.random.default_rng(derive_seed(seed, name, share, alpha))
            rows, labeled, positive = disguise(y, rng, share, alpha)
            yield Run(name, str(share), X[rows], labeled, positive)


def disguise(y: Mask, rng: Generator, share: float, alpha: float) -> tuple[Ints, Mask, Mask]:
    """Rows, labels and classes of a split in which most positives take a negative's features.

    No row is used twice. There are 1,000 labeled and 10,000 unlabeled rows, or as near as fits.
    """
    positives, negatives = rng.permutation(np.flatnonzero(y)), rng.permutation(np.flatnonzero(~y))
    n_p = 1000
    spare = len(negatives) - n_p * (1 - share)
    fitting = (len(positives) / share - n_p) / alpha, spare / (1 - alpha * share)
    n_u = int(min(10_000, *fitting)) - 1
    n_positive = n_p + round(alpha * n_u)
    kept = round(share * n_positive)
    rows = np.r_[positives[:kept], negatives[: n_p + n_u - kept]]
    rng.shuffle(rows[:n_positive])
    return rows, np.arange(len(rows)) < n_p, np.arange(len(rows)) < n_positive


def measure(problems: Iterable[Run], seed: int) -> pd.DataFrame:
    records = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EstimateWarning)
        for problem in problems:
            estimate = estimate_prior if problem.X.ndim == 2 else estimate_prior_from_scores
            found = estimate(problem.X, problem.labeled, random_state=seed, random_labels=True)
            assert found.interval
            low, high = found.interval
            records.append(
                {
                    "dataset": problem.dataset,
                    "share": problem.split,
                    "truth": problem.alpha,
                    "estimate": found.alpha,
                    "relative error": abs(found.alpha / problem.alpha - 1),
                    "coverage": low <= problem.alpha <= high,
                    "width": high - low,
                }
            )
    return pd.DataFrame(records)


def targets(name: str, table: pd.DataFrame) -> Iterator[Row]:
    by_share = table.groupby("share")[["coverage", "relative error"]].mean()
    least, most = by_share.coverage.min(), by_share["relative error"].max()
    detail = f"{len(table)} runs; {100 * least:.0f} % at the worst share; "
    detail += f"mean width {table.width.mean():.3f}"
    yield Row(f"{name}: coverage", 100 * table.coverage.mean(), ">=", 85, "%", detail)
    error = table["relative error"]
    detail = f"median {error.median():.2f}; {most:.2f} at the worst share; "
    detail += f"mean estimate {table.estimate.mean():.3f}, truth {table.truth.mean():.3f}"
    yield Row(f"{name}: mean relative error", error.mean(), "<=", 0.25, "", detail)


def main(seed: int) -> None:
    for name, table in tables(seed):
        print(f"### {name}\n")
        for key in "share", "dataset":
            means = table.groupby(key).mean(numeric_only=True)
            print(means.to_markdown(floatfmt=".3f"), end="\n\n")
        for row in targets(name, table):
            print(f"{row.name}: {row.value:.3g} {row.unit} ({row.detail})\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SEED)
