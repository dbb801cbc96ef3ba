"""Conversions between the three quantities that papers call a prior.

``alpha`` is the share of positives among the unlabeled rows, the pooled prior their share among
all rows, and the label frequency the share of all positives that carry a label.
``purity`` is the share of true positives among the labeled rows.
"""


def pooled_prior(alpha: float, n_labeled: int, n_unlabeled: int, purity: float = 1.0) -> float:
    return (purity * n_labeled + alpha * n_unlabeled) / (n_labeled + n_unlabeled)


def label_frequency(alpha: float, n_labeled: int, n_unlabeled: int, purity: float = 1.0) -> float:
    positives = purity * n_labeled + alpha * n_unlabeled
    return purity * n_labeled / positives if positives else 1.0


def alpha_from_pooled_prior(prior: float, n_labeled: int, n_unlabeled: int) -> float:
    return clip_share((prior * (n_labeled + n_unlabeled) - n_labeled) / n_unlabeled)


def alpha_from_label_frequency(frequency: float, n_labeled: int, n_unlabeled: int) -> float:
    if frequency <= 0:
        return 1.0
    return clip_share(n_labeled / n_unlabeled * (1 - frequency) / frequency)


def clip_share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
