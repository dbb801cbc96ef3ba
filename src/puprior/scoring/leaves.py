"""Many rows through boosted trees."""

from puprior.base.arrays import Floats, Ints
from puprior.base.kernels import kernel

ROWS_AT_ONCE = 128


@kernel(allocates=False)
def sum_leaves(
    columns: Floats, features: Ints, cuts: Floats, leaves: Floats, total: Floats, values: Floats
) -> None:
    """Add the log-odds of :class:`.Boosted` to ``total``. ``columns`` is the transposed matrix.

    Every node is evaluated on every row, from the leaves up. That is more work than following each
    row's path, but the processor does it for several rows at once.
    """
    inner = features.shape[1]
    for start in range(0, len(total), ROWS_AT_ONCE):
        sums = total[start : start + ROWS_AT_ONCE]
        for tree in range(len(leaves)):
            for node in range(inner - 1, -1, -1):
                x, cut, own = columns[features[tree, node], start:], cuts[tree, node], values[node]
                if 2 * node + 1 >= inner:
                    leaf = 2 * node + 1 - inner
                    low, high = leaves[tree, leaf], leaves[tree, leaf + 1]
                    for row in range(len(sums)):
                        own[row] = high if x[row] > cut else low
                else:
                    left, right = values[2 * node + 1], values[2 * node + 2]
                    for row in range(len(sums)):
                        low, high = left[row], right[row]
                        own[row] = high if x[row] > cut else low
            for row in range(len(sums)):
                sums[row] += values[0, row]
