"""DistCurve (Zeiberg, Jain and Radivojac, AAAI 2020): a network reads alpha off the distance curve.

While unlabeled positives remain, a drawn positive finds a close neighbour; once they are used up
the distances rise. The variants differ only in the space where distance is measured. The paper's
network has seen curves of one dimension only, so those of several go to a second one.
"""

from os import PathLike

from scipy import sparse

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, dense, zscore
from puprior.base.checks import check_count
from puprior.base.errors import Doubt, NotApplicable, advice, use_method
from puprior.base.network import SHIPPED, Network, load_network
from puprior.base.priors import clip_share
from puprior.curve.distances import Metric
from puprior.curve.features import RECIPE, SPACE_RECIPE, curve_features, space_features
from puprior.curve.space import space_curve
from puprior.prior.sample import Sample
from puprior.prior.share import Share

Weights = str | PathLike[str] | None

_FLAT = (
    "Nearly every unlabeled row is identical to a labeled positive, so the distance curve "
    "is flat and all of them may be positive. Use features or scores with more detail."
)


def estimate(sample: Sample, *, repeats: int = 10, weights: Weights = None) -> Share:
    """On one score. ``weights`` is a file from the training rule; None is the shipped network."""
    return _estimate(sample.values[:, None], sample, "cityblock", repeats, weights)


def estimate_multi(
    sample: Sample, *, metric: Metric = "euclidean", repeats: int = 10, weights: Weights = None
) -> Share:
    """On the scores of all transforms as one vector."""
    return _estimate(sample.values, sample, metric, repeats, weights)


def estimate_raw(
    sample: Sample,
    *,
    metric: Metric = "euclidean",
    standardize: bool = True,
    repeats: int = 10,
    weights: Weights = None,
) -> Share:
    """On the features, z-scored unless ``standardize`` is off or they are distances already."""
    X = sample.values
    if standardize and metric != "precomputed":
        if sparse.issparse(X) and X.shape[1] > MAX_DENSE_COLUMNS:
            raise NotApplicable(
                f"distcurve_raw z-scores the features, which would make {X.shape[1]:,} sparse "
                f"columns dense. Use {use_method('distcurve')}"
                + advice(", or options={'standardize': False}.", ".")
            )
        X = zscore(dense(X))
    found = _estimate(X, sample, metric, repeats, weights)
    if X.shape[1] == 1 or metric == "precomputed":
        return found
    caution = (
        "Distances between raw rows count every column alike. Where only a few columns tell the "
        f"classes apart, this estimate is far too high. Compare it with {use_method('auto')}."
    )
    return found.doubted(Doubt("raw_distances", caution))


def _estimate(X: Floats, sample: Sample, metric: Metric, repeats: int, weights: Weights) -> Share:
    default = "distcurve.npz" if X.shape[1] == 1 else "distcurve_space.npz"
    network = load_network(weights or SHIPPED / default, RECIPE, SPACE_RECIPE)
    repeats = check_count(repeats, "repeats")
    curve = space_curve(X, sample.labeled, metric, repeats, sample.seed, sample.n_jobs)
    if not (features := curve_features(curve)).any():
        return Share(1.0, make_curve=curve.copy, doubts=(Doubt("flat_curve", _FLAT),))
    if network.recipe == SPACE_RECIPE:
        features = space_features(curve, sample.n_labeled)
    return Share(read_alpha(network, features), make_curve=curve.copy)


def read_alpha(network: Network, features: Floats) -> float:
    """What ``network`` makes of one curve's features; 1 if the curve is flat."""
    return clip_share(network(features).item()) if features.any() else 1.0
