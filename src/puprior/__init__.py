"""What share of the unlabeled rows is positive, which rows, and how good is a model on them?

The names in ``__all__`` are the whole public interface. They load on first use, so that the
command's help and the workflow's planning never wait for the numerical stack.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from puprior import metrics
    from puprior.api.estimate import AuditPlan, Estimate
    from puprior.api.functions import distance_curve, estimate_prior, estimate_prior_from_scores
    from puprior.base.errors import EstimateWarning, InputError
    from puprior.classifiers.batches import BatchShare
    from puprior.classifiers.forest import PUExtraTrees
    from puprior.classifiers.loading import load
    from puprior.classifiers.network import PUNetwork
    from puprior.classifiers.posterior import PosteriorClassifier
    from puprior.prior.registry import METHODS
    from puprior.prior.share import Audit, Bias
    from puprior.report.plots import plot

__version__ = "0.2.0"

__all__ = [
    "METHODS",
    "Audit",
    "AuditPlan",
    "BatchShare",
    "Bias",
    "Estimate",
    "EstimateWarning",
    "InputError",
    "PUExtraTrees",
    "PUNetwork",
    "PosteriorClassifier",
    "distance_curve",
    "estimate_prior",
    "estimate_prior_from_scores",
    "load",
    "metrics",
    "plot",
]

_HOMES = {
    "METHODS": "prior.registry",
    "Audit": "prior.share",
    "AuditPlan": "api.estimate",
    "BatchShare": "classifiers.batches",
    "Bias": "prior.share",
    "Estimate": "api.estimate",
    "EstimateWarning": "base.errors",
    "InputError": "base.errors",
    "PUExtraTrees": "classifiers.forest",
    "PUNetwork": "classifiers.network",
    "PosteriorClassifier": "classifiers.posterior",
    "distance_curve": "api.functions",
    "estimate_prior": "api.functions",
    "estimate_prior_from_scores": "api.functions",
    "load": "classifiers.loading",
    "plot": "report.plots",
}


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("puprior.metrics")
    if name in _HOMES:
        return getattr(import_module(f"puprior.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'puprior' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
