"""Priors when some labeled rows are not positive (Jain, White and Radivojac, NIPS 2016).

Any method runs twice. It finds the share ``a`` of the labeled rows' density in the unlabeled
rows', and the share ``b`` the other way round. If neither class's density contains the other's,
the labeled rows' purity is ``(1 - b) / (1 - a b)`` and ``alpha`` is ``a`` times that.
"""

from collections.abc import Callable
from dataclasses import replace
from math import hypot

from puprior.base.priors import clip_share
from puprior.estimators.types import Finding, Sample

UNSTABLE = 0.5
"""Above this value of ``a b``, the correction more than doubles the errors of both runs."""
ALIKE = 0.99
"""At this value of ``a`` or ``b`` the two samples are one, and the purity is undefined."""


def estimate_noisy(run: Callable[[Sample], Finding], sample: Sample) -> tuple[Finding, float]:
    """Return the corrected finding, and the share of true positives among the labeled rows.

    The upper bound stays that of the first run, since ``alpha`` is at most ``a``.
    """
    forward, backward = run(sample), run(_swapped(sample))
    a, b = clip_share(forward.alpha), clip_share(backward.alpha)
    if max(a, b) >= ALIKE:
        warning = (
            "The labeled and the unlabeled rows are too alike to estimate how many labels are "
            "wrong, so all are taken to be right. Add features that bear on the class."
        )
        return replace(forward, warnings=(*forward.warnings, warning)), 1.0

    alpha, warnings, interval = a * _purity(a, b), forward.warnings, None
    if a * b > UNSTABLE:
        warnings += (
            "The correction for wrong labels is unstable, because the labeled and the unlabeled "
            "rows are much alike. Check a sample of the labels, and compare with noisy=False.",
        )
    if forward.interval and backward.interval:
        # alpha rises with a and falls with b. The two errors are taken to be independent.
        down, up = (
            hypot(a_end * _purity(a_end, b) - alpha, a * _purity(a, b_end) - alpha)
            for a_end, b_end in zip(forward.interval, reversed(backward.interval), strict=True)
        )
        interval = (max(alpha - down, 0.0), min(alpha + up, forward.interval[1]))
    return replace(forward, alpha=alpha, interval=interval, warnings=warnings), _purity(a, b)


def _purity(a: float, b: float) -> float:
    return (1 - b) / (1 - a * b)


def _swapped(sample: Sample) -> Sample:
    """The sides exchanged. A score is turned over, and a probability stays a probability."""
    values = sample.values
    if values.ndim == 1:
        values = 1 - values if values.min() >= 0 and values.max() <= 1 else -values
    return replace(sample, values=values, labeled=~sample.labeled)
