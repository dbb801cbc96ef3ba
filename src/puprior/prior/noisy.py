"""Priors when some labeled rows are not positive (Jain, White and Radivojac, NIPS 2016).

Any method runs twice. It finds the share ``a`` of the labeled rows' density in the unlabeled
rows', and the share ``b`` the other way round. If neither class's density contains the other's,
the labeled rows' purity is ``(1 - b) / (1 - a b)`` and ``alpha`` is ``a`` times that.
"""

from dataclasses import replace
from math import hypot

from puprior.base.arrays import Matrix
from puprior.base.errors import Doubt
from puprior.base.priors import clip_share
from puprior.prior.share import Share

# Set by hand.
UNSTABLE = 0.5
"""Above this value of ``a b``, the correction more than doubles the errors of both runs."""
ALIKE = 0.99
"""At this value of ``a`` or ``b`` the two samples are one, and the purity is undefined."""


def correct_noisy(forward: Share, backward: Share) -> Share:
    """Join a share and the one with the sides swapped into one with ``purity``.

    The upper bound stays that of the first run, since ``alpha`` is at most ``a``.
    """
    a, b = clip_share(forward.alpha), clip_share(backward.alpha)
    if max(a, b) >= ALIKE:
        warning = (
            "The labeled and the unlabeled rows are too alike to estimate how many labels are "
            "wrong, so all are taken to be right. Add features that bear on the class."
        )
        return forward.doubted(Doubt("purity_unknown", warning))

    alpha, interval = a * _purity(a, b), None
    if a * b > UNSTABLE:
        warning = (
            "The correction for wrong labels is unstable, because the labeled and the unlabeled "
            "rows are much alike. Check a sample of the labels, and compare with no correction."
        )
        forward = forward.doubted(Doubt("purity_unstable", warning))
    if forward.interval and backward.interval:
        # alpha rises with a and falls with b. The two errors are taken to be independent.
        down, up = (
            hypot(a_end * _purity(a_end, b) - alpha, a * _purity(a, b_end) - alpha)
            for a_end, b_end in zip(forward.interval, reversed(backward.interval), strict=True)
        )
        interval = (max(alpha - down, 0.0), min(alpha + up, forward.interval[1]))
    return replace(forward, alpha=alpha, interval=interval, purity=_purity(a, b))


def _purity(a: float, b: float) -> float:
    return (1 - b) / (1 - a * b)


def turned_over(values: Matrix) -> Matrix:
    """A method's input for the swapped sides: a score is reversed, and a probability stays one."""
    if values.ndim > 1:
        return values
    return 1 - values if values.min() >= 0 and values.max() <= 1 else -values
