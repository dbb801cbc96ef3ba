"""What people act on: checks of the top rows, short lists, and the coverage of every range.

The labels are random, and vouched for.
Run as a module for other seeds: ``python -m benchmarks.bench_decisions [SEED]``.
"""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy import sparse
from sklearn.metrics import average_precision_score, precision_score, roc_auc_score

from benchmarks import development
from benchmarks.data import load
from benchmarks.harness import Row
from puprior import EstimateWarning, PosteriorClassifier, estimate_prior, metrics
from puprior.base.arrays import dense
from puprior.base.seeds import derive_seed
from puprior.data.ledger import Ledger
from puprior.pipeline import with_ledger

SEED = 1
"""Seed 0 made the runs on which the settings were chosen."""
TOP, RATES, SHARES, BATCH = 100, (0.05, 0.1, 0.2), (0, 0.05, 0.2, 0.4, 0.6), 1000
OVERLAPPING = 0.9
"""Classes overlap if the scores' true AUC is below this."""
LEAST_UNLABELED = 200

Record = tuple[str, float]


def run(seed: int = SEED) -> Iterator[Row]:
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        problems = (p for p in development.runs(seed) if (~p.labeled).sum() >= LEAST_UNLABELED)
        records = [each for problem in problems for each in decisions(problem, seed)]
        records += batches(seed)
    yield from targets(pd.DataFrame(records, columns=["measure", "value"]).groupby("measure").value)
    yield few_labels(seed)


def decisions(problem: development.Run, seed: int) -> Iterator[Record]:
    X, labeled, y, truth = problem.X, problem.labeled, problem.y, problem.alpha
    first: Any = estimate_prior(X, labeled, random_state=seed, random_labels=True)
    hidden, scores, ranked = y[~labeled], first.scores[~labeled], first.forecast.to_check
    outcomes = np.full(len(y), np.nan)
    outcomes[ranked[:TOP]] = y[ranked[:TOP]]
    second, auc = with_ledger(first, Ledger.of(outcomes)), roc_auc_score(hidden, scores)
    for when, est in ("before", first), ("after", second):
        yield f"error {when}", abs(est.alpha - truth)
        if auc < OVERLAPPING:
            yield f"overlap error {when}", abs(est.alpha - truth)
        yield f"share {when}", est.interval[0] <= truth <= est.interval[1]
        left = est.forecast.to_check
        for top, row in est.finds().iterrows():
            yield f"finds {when}", row.lower <= y[left[:top]].sum() <= row.upper
        for rate in RATES:
            chosen = y[est.select(rate)]
            yield f"false {rate} {when}", (~chosen).sum() / max(len(chosen), 1)
            yield f"recall {rate} {when}", chosen.sum() / max(y[left].sum(), 1)

    low, high = first.forecast.quality()[:, 0]
    yield "AUC in the report", low <= auc <= high
    threshold = np.median(first.scores[labeled])
    prior = min(first.alpha, 0.99)
    ends = metrics.intervals(
        labeled,
        first.scores,
        prior,
        prior_interval=(min(first.interval[0], prior), first.interval[1]),
        threshold=threshold,
        random_labels=True,
    )
    true = {
        "roc_auc": auc,
        "average_precision": average_precision_score(hidden, scores),
        "precision": precision_score(hidden, scores >= threshold, zero_division=0),
    }
    yield from ((name, ends[name][0] <= value <= ends[name][1]) for name, value in true.items())
    for kind, segments in segmentations(problem, seed).items():
        table, shares = first.by(segments), pd.Series(hidden).groupby(segments[~labeled]).mean()
        yield kind, shares.between(table.lower - 1e-9, table.upper + 1e-9).mean()


def segmentations(problem: development.Run, seed: int) -> dict[str, Any]:
    """Ranges of a feature; and 12 segments of unequal size and risk, which no feature shows."""
    rng = np.random.default_rng(derive_seed(seed, problem.dataset, problem.split))
    X, y = problem.X, problem.y
    column = (
        dense(X[:, [rng.integers(X.shape[1])]]).ravel() if not sparse.issparse(X) else X.getnnz(1)
    )
    sizes = 0.7 ** np.arange(12)
    odds = sizes * np.exp(0.7 * rng.normal(size=len(sizes)))
    drawn = [rng.choice(len(sizes), len(y), p=each / each.sum()) for each in (odds, sizes)]
    fifths = pd.Series(column).rank(pct=True).fillna(0).to_numpy() * 4.999
    return {"segments of a feature": fifths.astype(int), "other segments": np.where(y, *drawn)}


def batches(seed: int) -> Iterator[Record]:
    """A model of half of a set, with 40 % of the positives labeled, and batches from the rest."""
    for name, entry in yaml.safe_load(development.LIST.read_text())["datasets"].items():
        X, y = development.load(entry)
        rng = np.random.default_rng(derive_seed(seed, name, "batches"))
        old, new = np.array_split(rng.permutation(len(y))[:12_000], 2)
        model = PosteriorClassifier(random_state=seed, random_labels=True)
        model.fit(X[old], y[old] & (rng.random(len(old)) < 0.4))
        for share in SHARES:
            sides = new[y[new]], new[~y[new]]
            size = int(min(BATCH, len(sides[0]) / max(share, 1e-9), len(sides[1]) / (1 - share)))
            counts = round(share * size), size - round(share * size)
            rows = np.concatenate(
                [rng.permutation(s)[:n] for s, n in zip(sides, counts, strict=True)]
            )
            found, truth = model.estimate_share(X[rows]), y[rows].mean()
            yield "later batches", found.interval[0] <= truth <= found.interval[1]
            yield f"batches at {share}", found.interval[0] <= truth <= found.interval[1]
            yield "batch error", abs(found.alpha - truth)
            yield "batch width", np.ptp(found.interval)
            yield "sum error", abs(model.predict_proba(X[rows])[:, 1].mean() - truth)
            yield "false drift", bool(found.warnings)


def few_labels(seed: int) -> Row:
    """CASP overlaps much. With 60 labels, its plain probabilities make a list far too long."""
    data, lists = load("casp"), []
    for repeat in range(10):
        rng = np.random.default_rng(derive_seed(seed, "casp", repeat))
        rows, known = development.draw(data.y, rng, None, 60, 10_000)
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            est = estimate_prior(
                data.X[rows], np.arange(len(rows)) < known, random_state=seed, random_labels=True
            )
        lists.append(data.y[rows][est.select(0.1)])
    false = np.mean([(~each).sum() / max(len(each), 1) for each in lists])
    detail = f"{sum(map(bool, map(len, lists)))} of {len(lists)} lists are not empty"
    return Row("False rows in a 10% list, CASP with 60 labels", 100 * false, "<=", 10, "%", detail)


def targets(values: Any) -> Iterator[Row]:
    mean, size = values.mean(), values.size()
    for title, key in ("all sets", "error"), ("overlapping sets", "overlap error"):
        before, after = mean[f"{key} before"], mean[f"{key} after"]
        detail = f"{before:.3f} before, {after:.3f} after; {size[f'{key} after']} runs"
        yield Row(
            f"Error after checking the top {TOP}, {title}", after / before, "<=", 1, "x", detail
        )
    for when in "before", "after":
        for rate in RATES:
            false, detail = (
                mean[f"false {rate} {when}"],
                f"recall {mean[f'recall {rate} {when}']:.0%}",
            )
            title = f"False rows in a {rate:.0%} list, {when} checks"
            yield Row(title, 100 * false, "<=", 100 * rate, "%", detail)
    ranges = [f"{what} {when}" for what in ("share", "finds") for when in ("before", "after")]
    ranges += ["AUC in the report", "roc_auc", "average_precision", "precision"]
    for key in *ranges, "segments of a feature", "other segments":
        title = f"Coverage: {key}{' checks' if key.endswith(('before', 'after')) else ''}"
        yield Row(title, 100 * mean[key], ">=", 85, "%", f"{size[key]} cases")
    detail = ", ".join(f"{mean[f'batches at {share}']:.0%} at {share}" for share in SHARES)
    detail += f"; width {mean['batch width']:.3f}; error {mean['batch error']:.3f}, against "
    detail += f"{mean['sum error']:.3f} for the sum; {mean['false drift']:.0%} warn of drift"
    yield Row("Coverage: later batches", 100 * mean["later batches"], ">=", 85, "%", detail)


if __name__ == "__main__":
    for row in run(int(sys.argv[1]) if sys.argv[1:] else SEED):
        print(f"{row.name}: {row.value:.3g} {row.unit} ({row.detail})")
