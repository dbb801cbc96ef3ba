"""The hinge-loss SVM's dual problem, by coordinate descent (Hsieh et al., ICML 2008)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix
from puprior.base.kernels import kernel

# The tolerance is LIBSVM's default. The limits on work were set by hand.
TOLERANCE = 0.001
"""Largest violation of the optimality conditions, in units of the margin."""
MAX_SWEEPS = 300
"""Limit on the work, in passes over all rows."""

_SWEEPS_PER_REVIEW, _FEW_ROWS = 20, 100
_DENSE, _SPARSE, _KERNEL = range(3)


class Design(NamedTuple):
    """Rows in one layout for the solver, which keeps the sum of coefficient times row.

    For features that sum is the weight vector. For a kernel matrix it is the decision values.
    """

    layout: int
    width: int
    data: Floats
    indices: Ints
    indptr: Ints
    diagonal: Floats
    """The kernel of every row with itself."""


def lay_out(X: Matrix, is_kernel: bool = False) -> Design:
    """From a kernel matrix, or from dense or CSR rows for the kernel x . y."""
    if sparse.issparse(X):
        diagonal = np.asarray(X.multiply(X).sum(axis=1), np.float64).ravel()
        data, indices = X.data.astype(np.float32), X.indices.astype(np.uint32)
        return Design(_SPARSE, X.shape[1], data, indices, X.indptr.astype(np.uint64), diagonal)
    diagonal = (X.diagonal() if is_kernel else np.einsum("ij,ij->i", X, X)).astype(np.float64)
    data, indices = np.ascontiguousarray(X, np.float32).ravel(), np.empty(0, np.uint32)
    indptr = np.arange(len(X) + 1, dtype=np.uint64) * np.uint64(X.shape[1])
    return Design(_KERNEL if is_kernel else _DENSE, X.shape[1], data, indices, indptr, diagonal)


def solve(design: Design, signs: Floats, costs: Floats, seed: int) -> tuple[Floats, Floats, float]:
    """Minimise ``|w|^2 / 2 + sum(costs * max(0, 1 - signs * (w . x + bias)))``.

    A row that costs 0 is left out. The bias is not penalised: the dual's equality constraint is
    met by the method of multipliers, and the bias is its multiplier.

    Returns
    -------
    coefficients : shape (n_rows,)
        The signed dual variables.
    combination : shape (width,)
        The sum of coefficient times row of the design.
    bias
    """
    rows = np.flatnonzero(costs)
    # The constraint's penalty acts as one more feature, here a tenth of a typical squared length.
    return _descend(design, rows, signs, costs, 0.1 / costs[rows].min(), seed)


@kernel()
def _descend(
    design: Design, rows: Ints, signs: Floats, costs: Floats, stiffness: float, seed: int
) -> tuple[Floats, Floats, float]:
    """Sweep over the first ``n_active`` of ``rows``.

    The others have been set aside, and are reviewed when the active ones converge or have had a
    set amount of work.
    """
    layout, width, data, indices, indptr, diagonal = design
    coefficients, combination = np.zeros(len(signs)), np.zeros(width, np.float32)
    multiplier, imbalance, negligible = 0.0, 0.0, TOLERANCE
    n_active, slack, work, next_review = len(rows), np.inf, 0, 0
    usual_work, few = MAX_SWEEPS * len(rows), len(rows) < _FEW_ROWS
    while work < usual_work * (50 if few else 1):
        complete = n_active == len(rows)
        work += n_active + 1
        if complete:
            next_review = work + _SWEEPS_PER_REVIEW * len(rows)
        for i in range(n_active - 1, 0, -1):
            seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF
            j = seed * (i + 1) >> 32
            rows[i], rows[j] = rows[j], rows[i]

        worst, kept, lowest, highest = 0.0, 0, -np.inf, np.inf
        for i in range(n_active):
            row = rows[i]
            sign, cost = signs[row], costs[row]
            dual = sign * coefficients[row]
            start, stop = indptr[row], indptr[row + 1]
            if layout == _KERNEL:
                value = combination[row]
            else:
                value = _dot(layout, data, indices, start, stop, combination)
            on_margin = sign - value  # The bias that would put this row on the margin.
            if dual != (cost if sign > 0 else 0):
                lowest = max(lowest, on_margin)
            if dual != (0 if sign > 0 else cost):
                highest = min(highest, on_margin)
            gradient = sign * (multiplier + stiffness * imbalance - on_margin)
            if (dual == 0 and gradient > 0) or (dual == cost and gradient < 0):
                if abs(gradient) > slack:
                    continue  # Firmly at a bound: set aside.
            elif abs(gradient) > negligible:
                worst = max(worst, abs(gradient))
                moved = min(max(dual - gradient / (diagonal[row] + stiffness), 0.0), cost)
                coefficients[row] = sign * moved
                step = sign * (moved - dual)
                imbalance += step
                _add(layout, data, indices, start, stop, np.float32(step), combination)
            rows[i], rows[kept] = rows[kept], row
            kept += 1

        # With few rows the multiplier can swing for ever, so they get more and smaller steps.
        # What is left of the imbalance also counts for more there.
        multiplier += stiffness * imbalance * (0.03 if few and work > usual_work else 1)
        worst = max(worst, abs(stiffness * imbalance) * (10 if few else 1), negligible)
        if layout == _KERNEL:
            # Updating a row costs far more than checking it here, so small updates are put off.
            negligible = max(TOLERANCE, worst / 10)
        if worst > TOLERANCE and work < next_review:
            n_active, slack = kept, worst
        elif complete and worst <= TOLERANCE:
            # With no row on the margin a range of biases is optimal; folds agree on its middle.
            return coefficients, combination, (lowest + highest) / 2
        else:
            n_active, slack = len(rows), max(worst, 2 * TOLERANCE)
    return coefficients, combination, multiplier


# Sums may be reordered here, or the loop would not use vector instructions. Unless it is inlined,
# a fresh compilation and Numba's cache run two copies of it, which may round differently.
@kernel(fastmath={"reassoc", "contract"}, forceinline=True)
def _dot(layout: int, data: Floats, indices: Ints, start: int, stop: int, weights: Floats) -> float:
    total = np.float32(0)
    if layout == _SPARSE:
        for k in range(start, stop):
            total += data[k] * weights[indices[k]]
    else:
        for k in range(stop - start):
            total += data[start + k] * weights[k]
    return float(total)


@kernel()
def _add(
    layout: int, data: Floats, indices: Ints, start: int, stop: int, step: float, weights: Floats
) -> None:
    if layout == _SPARSE:
        for k in range(start, stop):
            weights[indices[k]] += step * data[k]
    else:
        for k in range(stop - start):
            weights[k] += step * data[start + k]
