"""The kernel that grows boosted trees.

It is the largest that a first run compiles, and that takes time for each statement and each call.
So it is a single function, and all that can be done before or after it is left to NumPy.
"""

import math
from typing import NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.kernels import kernel
from puprior.scoring.boosted import Boosted
from puprior.scoring.stack.bins import CODES

# Chosen on the development list.
DEPTH = 4
RATE = 0.15
DAMPING = 2.0  # the ridge penalty on a leaf's value
BIN_BITS = 4
_SHIFT = np.uint32(BIN_BITS)  # an unsigned place needs no check for being negative
_BINS, _INNER, _LOW = (CODES >> BIN_BITS) + 1, 2**DEPTH - 1, 2**32 - 1


class Drawn(NamedTuple):
    """A line for each tree: its columns, their bins' offsets, and a mask of its rows."""

    columns: Ints
    offsets: Ints
    bags: Mask


class Grown(NamedTuple):
    """The trees, the new ``top``, and by how much each split lowers twice the loss."""

    trees: Boosted
    top: float
    gains: Floats


def grow(
    codes: Ints,
    targets: Floats,
    against: Floats,
    drawn: Drawn,
    top: float = math.nan,
    weights: Floats | None = None,
) -> Grown:
    """Add trees by Fisher scoring.

    ``against`` holds each row's odds against being positive, and is kept up to date. ``top`` is the
    logit of being labeled for a sure positive. Without it the likelihood is the plain logistic one.
    """
    (count, width), n = drawn.columns.shape, len(targets)
    # A code plus its column's start, shifted down, is its place in a node's histograms.
    starts = drawn.offsets + (_BINS << BIN_BITS) * np.arange(width)
    lines = (each.astype(np.uint32, order="C") for each in (drawn.columns, starts))
    by_node = [np.zeros((count, 2 * _INNER + 1), kind) for kind in (np.uint32, int, int)]
    by_row = [np.empty(n, kind) for kind in (np.uint32, int, np.uint8)]
    leaves, sums = np.empty((count, _INNER + 1)), np.empty((_INNER, width * _BINS), int)
    weights = np.ones(n) if weights is None else weights
    unit = (2**31 - 1) / weights.sum()
    given = np.ascontiguousarray(codes), targets.astype(float), unit * weights, against, unit, top
    top = _grow(*given, *lines, drawn.bags, *by_node, leaves, *by_row, sums, leaves[0].copy())
    features, last_left, totals = by_node
    cuts = last_left[:, :_INNER].clip(max=CODES - 1) * 1.0
    scores = ((totals >> 32) / unit) ** 2 / ((totals & _LOW) / unit + DAMPING)
    gains = scores[:, 1::2] + scores[:, 2::2] - scores[:, :_INNER]
    return Grown(Boosted(features[:, :_INNER].astype(int), cuts, leaves), top, gains)


@kernel(allocates=False)
def _grow(
    codes: Ints,
    targets: Floats,
    weights: Floats,
    against: Floats,
    unit: float,
    top: float,
    columns: Ints,
    starts: Ints,
    bags: Mask,
    features: Ints,
    last_left: Ints,
    totals: Ints,
    leaves: Floats,
    rows: Ints,
    steps: Ints,
    node: Ints,
    sums: Ints,
    factors: Floats,
) -> float:
    """A row's step is one integer: its slope in the upper half and its curvature in the lower.

    So one addition sums both, and exactly; ``unit`` stands for 1. Of two children, only the lighter
    one's histograms are summed. The other has the parent's less those.
    """
    n, width, capped = len(targets), columns.shape[1], top == top
    damping = DAMPING * unit
    for tree in range(len(bags)):
        count, total, slope, curvature = 0, 0, 0.0, 1.0
        for row in range(n):
            rows[count], node[row] = row, 0
            count += bags[tree, row]
        top_odds = math.exp(top) if capped else 1.0
        for i in range(count):
            odds = against[rows[i]]
            chance = top_odds / (top_odds + odds + capped)
            error, variance = targets[rows[i]] - chance, chance * (1 - chance)
            by_f = odds / (odds + capped)
            scaled = by_f * weights[rows[i]]
            step = (int(error * scaled) << 32) + int(variance * by_f * scaled)
            steps[i], total, slope, curvature = (
                step,
                total + step,
                slope + error,
                curvature + variance,
            )
        top += 0.5 * slope / curvature
        totals[tree, 0], summed = total, 1
        for level in range(DEPTH):
            first = (1 << level) - 1
            for here in range(first, 2 * first + 1):
                for cell in range(width * _BINS):
                    sums[here, cell] = 0
            for i in range(count):
                member, step = rows[i], steps[i]
                at = node[member]
                if summed >> at & 1:
                    for j in range(width):
                        sums[at, codes[member, columns[tree, j]] + starts[tree, j] >> _SHIFT] += (
                            step
                        )
            for here in range(first, 2 * first + 1):
                if not summed >> here & 1:
                    for cell in range(width * _BINS):
                        sums[here, cell] = (
                            sums[here - 1 >> 1, cell] - sums[(here - 1 ^ 1) + 1, cell]
                        )
                # If no split helps, all rows go left.
                total = totals[tree, here]
                slope, curvature = 1.0 * (total >> 32), (total & _LOW) + 2 * damping
                best = slope * slope / (curvature - damping) + 1e-9 * unit
                column, last, left = 0, _BINS - 1, total
                for j in range(width):
                    step = 0
                    for cell in range(j * _BINS, j * _BINS + _BINS - 1):
                        step += sums[here, cell]
                        g, h = 1.0 * (step >> 32), (step & _LOW) + damping
                        gain = g * g * (curvature - h) + (slope - g) * (slope - g) * h
                        if gain > best * h * (curvature - h):
                            best = gain / (h * (curvature - h)) + 1e-12 * unit
                            column, last, left = j, cell, step
                features[tree, here] = columns[tree, column]
                last_left[tree, here] = (last + 1 << BIN_BITS) - 1 - starts[tree, column]
                totals[tree, 2 * here + 1], totals[tree, 2 * here + 2] = left, total - left
                summed |= 2 << 2 * here + (left & _LOW > total - left & _LOW)
            for row in range(n):
                at = node[row]
                node[row] = 2 * at + 1 + (codes[row, features[tree, at]] > last_left[tree, at])
        for leaf in range(_INNER + 1):
            total = totals[tree, _INNER + leaf]
            value = RATE * (total >> 32) / ((total & _LOW) + damping)
            leaves[tree, leaf], factors[leaf] = value, math.exp(-value)
        for row in range(n):
            against[row] *= factors[node[row] - _INNER]
    return top
