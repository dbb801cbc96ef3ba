"""Running one method on input that is already checked and prepared."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from puprior.estimators.registry import find_method
from puprior.estimators.types import Finding, Sample


def run_method(name: str, sample: Sample, options: Mapping[str, Any]) -> Finding:
    """The method's finding; or, if all rows are alike, the only answer that the data supports."""
    if _all_alike(sample):
        warning = (
            "Every row has the same values (constant scores or features), so nothing separates "
            "positives from negatives. 1 is only the upper limit of the share; any lower value "
            "fits as well. Use a score or features that vary."
        )
        return Finding(1.0, interval=(0.0, 1.0), upper_bound=1.0, warnings=(warning,))
    return find_method(name).load()(sample, **options)


def _all_alike(sample: Sample) -> bool:
    low, high = sample.values.min(axis=0), sample.values.max(axis=0)
    differs = low != high
    return not (differs.nnz if hasattr(differs, "nnz") else np.any(differs))
