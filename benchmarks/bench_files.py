"""The command on large files, beside the time that Arrow takes to read them.

It needs 15 GB of disk.
"""

import filecmp
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import Row, cpu_seconds, process_cost, speedup
from benchmarks.mixed_file import write_mixed

MOST_READS = {"estimate": 25, "predict": 8, "wide": 7}
"""The targets, as multiples of the time that Arrow takes to read the file."""
MOST_GIGABYTES = {"estimate": 3, "predict": 0.7, "wide": 1.5}
LEAST_GAIN = 1.6
"""From a second core, in elapsed time."""
FITTED_ROWS, ROWS, MANY_ROWS = 60_000, 1_000_000, 10_000_000


def run() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        data, model = folder / "data.csv", folder / "model.pu"
        named = "--label", "known", "--id", "id"
        lines = {
            "estimate": ("estimate", data, *named, "--out", folder / "out"),
            "predict": ("predict", model, data, "--out", folder / "scored.csv"),
        }

        write_mixed(data, FITTED_ROWS)
        command("fit", data, *named, "--model", model)  # also compiles
        write_mixed(data, ROWS)
        arrow = cpu_seconds(lambda: csv.read_csv(data, csv.ReadOptions(use_threads=False)), 3)
        seconds = {}
        for what, line in lines.items():
            seconds[what], peak = command(*line)
            title = f"{what} on 1,000,000 mixed rows, over Arrow's read"
            detail = f"{seconds[what]:.3g} s, {peak:.2g} GB; Arrow's read {arrow:.2g} s"
            yield Row(title, seconds[what] / arrow, "<=", MOST_READS[what], "x", detail)
        for what, line in lines.items():
            yield from second_core(what, line)

        write_mixed(data, MANY_ROWS)
        for what, line in lines.items():
            own, peak = command(*line)
            title = f"{what} on 10,000,000 rows"
            yield Row(
                f"{title}, over 1,000,000", own / seconds[what], "<=", 10, "x", f"{own:.3g} s"
            )
            yield Row(f"{title}, peak memory", peak, "<=", MOST_GIGABYTES[what], "GB", "")
        yield from wide(folder)


def second_core(what: str, line: tuple[object, ...]) -> Iterator[Row]:
    """Elapsed time, so the machine must be idle. The last of ``line`` is where the result goes."""
    if joblib.cpu_count() < 2:
        return
    *arguments, out = map(str, line)
    seconds, results = [], []
    for jobs in 1, 2:
        own, start = Path(f"{out}-{jobs}"), time.perf_counter()
        command(*arguments, own, jobs=jobs)
        seconds.append(time.perf_counter() - start)
        results.append(own / "ranked.csv" if own.is_dir() else own)
    if not filecmp.cmp(results[0], results[1], shallow=False):
        raise AssertionError(f"{what} gives another result on two threads.")
    title = f"{what} on 1,000,000 mixed rows, gain from a second core"
    yield speedup(title, seconds[1], seconds[0], "one thread", LEAST_GAIN)


def wide(folder: Path) -> Iterator[Row]:
    write_wide(data := folder / "wide.csv")
    own, peak = command("estimate", data, "--label", "known", "--out", folder / "out")
    options = csv.ReadOptions(use_threads=False, block_size=1 << 26)
    arrow = cpu_seconds(lambda: csv.read_csv(data, options))
    title, detail = (
        "estimate on 2,000 rows of 20,000 columns",
        f"{own:.3g} s; Arrow's read {arrow:.2g} s",
    )
    yield Row(f"{title}, over Arrow's read", own / arrow, "<=", MOST_READS["wide"], "x", detail)
    yield Row(f"{title}, peak memory", peak, "<=", MOST_GIGABYTES["wide"], "GB", "")


def command(*arguments: object, jobs: int = 1) -> tuple[float, float]:
    """CPU seconds and peak gigabytes."""
    return process_cost([sys.executable, "-m", "puprior", *map(str, arguments), f"--jobs={jobs}"])


def write_wide(path: Path) -> None:
    rng = np.random.default_rng(0)
    y, genes = rng.random(2000) < 0.3, rng.normal(size=(20_000, 2000))
    genes[:200] += y
    columns = {f"gene{at}": values.round(3) for at, values in enumerate(genes)}
    csv.write_csv(pa.table({"known": 1 * (y & (rng.random(2000) < 0.4))} | columns), path)
