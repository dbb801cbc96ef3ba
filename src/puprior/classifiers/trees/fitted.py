"""A fitted forest as flat arrays, and its vote on new rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense
from puprior.base.errors import InputError
from puprior.base.kernels import kernel
from puprior.base.parallel import thread_map

# These sizes were set by hand. They affect only speed and memory.
_TASK_ROWS = 4096
_TASK_VALUES = 2**20  # most values that a thread holds as a dense float32 block
_BATCH = 128  # rows that descend a tree together
_STRIDE = 4  # levels that they descend before those at a leaf are set aside


class Trees(NamedTuple):
    """The nodes of all trees, end to end. Every array but ``roots`` has one entry per node.

    Attributes
    ----------
    roots
        Each tree's first node.
    feature, threshold
        A row goes left if ``x[feature] <= threshold``. Leaves have feature -1.
    left
        The left child, which comes after its parent; the right child is the next node.
    missing_left
        Whether a row goes left if ``x[feature]`` is NaN.
    vote
        Whether the node's estimated share of positives is over one half.
    """

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: NDArray[np.float32]
    left: NDArray[np.int32]
    missing_left: Mask
    vote: Mask

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], n_features: int) -> "Trees":
        trees = cls(*(arrays[name] for name in cls._fields))
        check_trees(trees, n_features)
        return trees

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        return vote_share(self, X, n_jobs)


def join(trees: Sequence[np.ndarray]) -> Trees:
    """Put the builder's node records, one array per tree, end to end."""
    sizes = [len(nodes) for nodes in trees]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    joined = Trees(roots, *(np.concatenate([t[name] for t in trees]) for name in Trees._fields[1:]))
    np.add(joined.left, np.repeat(roots, sizes), out=joined.left, where=joined.feature >= 0)
    return joined


def check_trees(trees: Trees, n_features: int) -> None:
    """Refuse arrays, such as those of a damaged file, that would make prediction loop or crash."""
    types = (np.int32, np.int32, np.float32, np.int32, np.bool_, np.bool_)
    size = trees.feature.size
    sound = [array.dtype for array in trees] == list(types) and trees.roots.ndim == 1
    if sound and trees.roots.size and all(array.shape == (size,) for array in trees[1:]):
        splits = np.flatnonzero(trees.feature >= 0)
        if (
            ((trees.roots >= 0) & (trees.roots < size)).all()
            and ((trees.feature >= -1) & (trees.feature < n_features)).all()
            and ((trees.left[splits] > splits) & (trees.left[splits] < size - 1)).all()
        ):
            return
    raise InputError(f"These arrays are not a forest on {n_features} features. Fit it again.")


def vote_share(trees: Trees, X: Matrix, n_jobs: int | None = 1) -> Floats:
    """The share of the trees that call each row of ``X`` positive."""
    leaf = trees.feature < 0
    feature = np.where(leaf, 0, trees.feature)
    if sparse.issparse(X):
        # Only the columns that the trees ask about are unpacked, for a few rows at a time.
        used, feature = np.unique(feature, return_inverse=True)
        X = X[:, used]
    # Here a leaf sends every row left, to itself, so a descent may overshoot.
    looping = trees._replace(
        feature=feature.astype(np.uint32),
        threshold=np.where(leaf, np.inf, trees.threshold),
        left=np.where(leaf, np.arange(len(leaf)), trees.left).astype(np.uint32),
        missing_left=trees.missing_left | leaf,
    )
    step = int(np.clip(_TASK_VALUES // X.shape[1], 16, _TASK_ROWS))

    def count(start: int) -> Ints:
        with np.errstate(over="ignore"):
            block = np.require(dense(X[start : start + step]), np.float32, ["C", "W"])
        return _count_votes(looping, block)

    votes = thread_map(count, range(0, max(X.shape[0], 1), step), n_jobs)
    return np.concatenate(votes) / len(trees.roots)


@kernel()
def _count_votes(trees: Trees, X: Floats) -> Ints:
    # One row's descent is a chain of loads and unpredictable branches. A batch of rows that takes
    # each step together, without branching, lets the processor overlap them.
    votes = np.zeros(len(X), np.int32)
    rows, nodes = np.empty(_BATCH, np.uint32), np.empty(_BATCH, np.uint32)
    for start in range(0, len(X), _BATCH):
        for root in trees.roots:
            active = min(_BATCH, len(X) - start)
            for i in range(active):
                rows[i], nodes[i] = start + i, root
            while active:
                for _ in range(_STRIDE):
                    for i in range(active):
                        node = nodes[i]
                        value = X[rows[i], trees.feature[node]]
                        right = value > trees.threshold[node]
                        if np.isnan(value):
                            right = not trees.missing_left[node]
                        nodes[i] = trees.left[node] + right
                kept = np.uint32(0)
                for i in range(active):
                    row, node = rows[i], nodes[i]
                    arrived = trees.left[node] == node
                    votes[row] += arrived & trees.vote[node]
                    rows[kept], nodes[kept] = row, node
                    kept = np.uint32(kept + (not arrived))
                active = int(kept)
    return votes
