"""A safety net for changes that should alter no result: the answers on a dozen varied inputs.

``python -m benchmarks.answers FILE`` records them if FILE is new, and otherwise compares with it.
Record and compare on one machine, since the last digits depend on the processor.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from click.testing import CliRunner
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import puprior
from benchmarks.development import documents
from puprior.base.arrays import Mask, Matrix
from puprior.cli import main as command

EXAMPLES = Path(__file__).parents[1] / "examples"
Answers = Iterator[tuple[str, Any]]


def problem(rows: int, columns: int, frequency: float = 0.4) -> tuple[Matrix, Mask]:
    rng = np.random.default_rng([rows, columns])
    y = rng.random(rows) < 0.35
    X = rng.normal(size=(rows, columns)) + 3 / np.sqrt(columns) * y[:, None]
    return X, y & (rng.random(rows) < frequency)


def inputs() -> dict[str, tuple[Any, Any]]:
    rng = np.random.default_rng(0)
    X, s = problem(1500, 6)
    many, known = problem(3000, 4)
    text, topic = documents(rng, rows=1200, words=40, topics=9, focus=0.3)
    mixed = pd.read_csv(EXAMPLES / "transactions.csv")
    label = mixed.pop("known")
    return {
        "dense": (X, s),
        "float32": (X.astype(np.float32), np.where(s, 1, -1)),
        "missing": (np.where(rng.random(X.shape) < 0.1, np.nan, X), s),
        "discrete": (many.round(), known),
        "tiny": problem(60, 2),
        "large": problem(60_000, 5),
        "wide": problem(600, 700),
        "narrow sparse": (sparse.csr_matrix(X.clip(0)), s),
        "text": (text, topic & (rng.random(len(topic)) < 0.4)),
        "numeric frame": (pd.DataFrame(X).add_prefix("x"), pd.Series(s)),
        "numeric frame with an ID": (pd.DataFrame(X).add_prefix("x").assign(id=range(1500)), s),
        "mixed frame": (mixed, label),
    }


def from_python() -> Answers:
    for name, (X, s) in inputs().items():
        est: Any = puprior.estimate_prior(X, s)
        yield f"{name}: auto", [est.alpha, *est.interval, est.upper_bound, len(est.warnings)]
        yield f"{name}: scores", est.scores
        yield f"{name}: km2", puprior.estimate_prior(X, s, "km2").alpha
        yield f"{name}: metrics", list(puprior.metrics.summary(s, est.scores).values())
        forest = puprior.PUExtraTrees(0.2, n_estimators=10).fit(X, s)
        yield f"{name}: forest", forest.predict_proba(X)
        model = puprior.PosteriorClassifier().fit(X, s)
        yield f"{name}: posterior", model.posterior_
        yield f"{name}: posterior of new rows", model.predict_proba(X)

    X, s = problem(700, 4)
    for method in puprior.METHODS:
        yield method, puprior.estimate_prior(X, s, method).alpha
        scores = 1 / (1 + np.exp(3 - X.sum(axis=1) / 2))
        yield f"{method} from scores", puprior.estimate_prior_from_scores(scores, s, method).alpha
    for method in "auto", "bbe", "km2":
        yield f"{method}, noisy", puprior.estimate_prior(X, s, method, noisy=True).purity
    yield "curve", puprior.distance_curve(X, s)
    yield "network", puprior.PUNetwork(0.2, epochs=3).fit(X, s).predict_proba(X)
    yield "own model", puprior.PosteriorClassifier(LogisticRegression()).fit(X, s).predict_proba(X)


def uses(name: str, est: Any) -> Answers:
    yield name, [est.alpha, *(est.interval or ()), est.upper_bound or 1, est.purity, est.n_checked]
    yield f"{name}: text", list(repr(est).encode())
    yield f"{name}: ranking", est.ranking().reset_index().to_numpy(float)
    yield f"{name}: finds", est.finds().to_numpy()
    yield f"{name}: short list", est.select(0.3)
    yield f"{name}: segments", est.by(np.arange(len(est.labeled)) % 3).to_numpy()
    yield f"{name}: reasons", list(" ".join(est.reasons(5)).encode())


def with_more_than_labels() -> Answers:
    """Biased labels, groups, checked rows and audits, through every face that takes them."""
    rng = np.random.default_rng(1)
    y = rng.random(2000) < 0.35
    X = rng.normal(size=(2000, 4)) + np.array([1.7, 1.7, 1.7, 0]) * y[:, None]
    s = y & (rng.random(2000) < np.where(X[:, 3] > 0, 0.7, 0.1))
    checked = np.where(~s & (X[:, 0] > 2.5), y, np.nan)
    cases: dict[str, dict[str, Any]] = {
        "bias ignored": {},
        "bias named": {"bias": [3]},
        "bias searched": {"bias": "auto"},
        "groups": {"groups": np.arange(2000) // 2},
        "checked": {"checked": checked},
        "checked, bias named": {"checked": checked, "bias": [3]},
    }
    for name, more in cases.items():
        est = puprior.estimate_prior(X, s, **more)
        yield from uses(name, est)
        for number in 1, 2:
            plan = est.plan_audit(60)
            est = plan.estimate(np.where(np.arange(60) < 55, y[plan.rows], np.nan))
            yield f"{name}, plan {number}", [*plan.rows, plan.width]
            yield from uses(f"{name}, audit {number}", est)
        for prior in "auto", 0.2:
            model = puprior.PosteriorClassifier(prior=prior).fit(X, s, **more)
            yield f"{name}, prior {prior}: posterior", model.predict_proba(X)
            yield f"{name}, prior {prior}: batch", model.estimate_share(X[:500]).interval
            forest = puprior.PUExtraTrees(prior, n_estimators=5).fit(X, s, **more)
            yield f"{name}, prior {prior}: forest", forest.predict_proba(X)
    yield from uses("tice, checked", puprior.estimate_prior(X, s, "tice", checked=checked))
    yield from uses("own scorer", puprior.estimate_prior(X, s, scorer=LogisticRegression()))
    weighted = puprior.PUExtraTrees(n_estimators=5).fit(
        X, s, sample_weight=rng.integers(0, 3, 2000)
    )
    yield "weighted forest", weighted.predict_proba(X)
    share: Any
    for share in "auto", 0.2:
        ends = puprior.metrics.intervals(s, X[:, :3].sum(axis=1), share, bias=X[:, 3])
        yield f"metrics, bias named, prior {share}", list(ends.values())


def from_the_command(folder: Path) -> Answers:
    data = [EXAMPLES / "transactions.csv", "--label", "known", "--id", "transaction_id"]
    model, scored = folder / "model.pu", folder / "scored.csv"
    for arguments in (
        ["estimate", *data, "--out", folder],
        ["fit", *data, "--kind", "forest", "--model", model],
        ["predict", model, EXAMPLES / "new_transactions.csv", "--out", scored],
    ):
        printed = CliRunner().invoke(command, list(map(str, arguments))).stdout
        yield f"command: {arguments[0]}", list(printed.encode())
    yield "command: JSON", list((folder / "estimate.json").read_bytes())
    yield "command: ranking", list((folder / "ranked.csv").read_bytes())
    yield "command: scored rows", list(scored.read_bytes())


def main(file: Path) -> None:
    with warnings.catch_warnings(action="ignore"), TemporaryDirectory() as folder:
        answers = dict([*from_python(), *with_more_than_labels(), *from_the_command(Path(folder))])
    if not file.exists():
        np.savez(file, **answers)
        return
    same = 0
    for name, old in np.load(file).items():
        new = np.asarray(answers[name])
        if np.array_equal(new, old):
            same += 1
        elif new.shape != old.shape:
            print(f"{name}: shape {new.shape}, was {old.shape}")
        else:
            gaps = np.abs(new - old)
            print(f"{name}: differs by {gaps.mean():.2g} on average, {gaps.max():.2g} at most")
    print(f"{same} of {len(answers)} answers are unchanged.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
