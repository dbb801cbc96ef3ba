"""The caller's own method: a function ``estimate(values, labeled, seed)`` that returns alpha."""

from collections.abc import Callable
from numbers import Real
from pkgutil import resolve_name
from typing import Any

from puprior.base.errors import InputError
from puprior.prior.sample import Sample
from puprior.prior.share import Share


def as_method(function: Callable[..., Any] | str) -> Callable[..., Share]:
    """``function`` may be named as "module:function". Options become its keyword arguments."""
    own = resolve_name(function) if isinstance(function, str) else function

    def estimate(sample: Sample, **options: Any) -> Share:
        # Copies, because other methods and the ranking read the same arrays.
        alpha = own(sample.values.copy(), sample.labeled.copy(), sample.seed, **options)
        if not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
            raise InputError(
                f"Your method returned {alpha!r}. It must return one number from 0 to 1: the share "
                "of positives among the unlabeled rows."
            )
        return Share(float(alpha))

    return estimate
