import numpy as np

from puprior.curve.draws import draw_positives


def algorithm_1(distances, repeats, seed):
    """The paper's loop over a full distance matrix; the first of equally near columns goes."""
    n_positives, n_unlabeled = distances.shape
    curve = np.zeros(n_unlabeled)
    for run in range(repeats):
        remaining = list(range(n_unlabeled))
        for step, drawn in enumerate(draw_positives(seed, run, n_positives, n_unlabeled)):
            nearest = min(remaining, key=distances[drawn].__getitem__)
            curve[step] += distances[drawn, nearest]
            remaining.remove(nearest)
    return curve / repeats
