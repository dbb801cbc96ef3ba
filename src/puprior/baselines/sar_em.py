"""SAR-EM (Bekker, Robberechts and Davis, ECML PKDD 2019): models of the class and of labeling.

A row is labeled with probability f e, where f = Pr(positive | x) and the propensity
e = Pr(labeled | positive, x) are ridge logistic regressions. The authors alternate between them by
expectation-maximisation. That climbs the penalised likelihood of the labels, which L-BFGS does
here from the same start.

The two have the same fixed points, but may end at different ones. The columns are z-scored, because
the ridge depends on their units. The propensity sees the columns named in ``bias``. Without any it
sees all, and only the start decides which factor is the class.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Mask, zscore
from puprior.base.errors import NotApplicable
from puprior.baselines.support.reduction import reduce_features
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 50_000
MAX_STEPS = 1000  # of L-BFGS, set by hand


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha``. The propensity sees the features of ``sample.bias``, or else all."""
    with threadpool_limits(1):
        X, labeled = _features(sample)
        Z = X
        if sample.bias:
            try:
                Z, _ = _features(replace(sample, values=sample.values[:, list(sample.bias)]))
            except NotApplicable:
                raise NotApplicable(
                    "The columns named as the cause of bias are constant, so labeling cannot "
                    "depend on them. Name a column that varies, or none."
                ) from None
        return Share(float(posteriors(X, Z, labeled)[~labeled].mean()))


def posteriors(X: Floats, Z: Floats, labeled: Mask) -> Floats:
    """Each row's probability of being positive. The class follows ``X``, and labeling ``Z``."""
    f = LogisticRegression(class_weight="balanced", max_iter=MAX_STEPS).fit(X, labeled)
    weights = np.where(labeled, 1, f.predict_proba(X)[:, 1])
    e = LogisticRegression(max_iter=MAX_STEPS).fit(Z, labeled, sample_weight=weights)
    start = np.r_[f.intercept_, e.intercept_, f.coef_[0], e.coef_[0]]
    options = {"maxiter": MAX_STEPS}
    theta = minimize(_loss, start, (X, Z, labeled), "L-BFGS-B", jac=True, options=options).x
    a, b = _logits(theta, X, Z)
    return np.where(labeled, 1, expit(a + log_expit(-b)))


def _features(sample: Sample) -> tuple[Floats, Mask]:
    """Z-scores, so that the ridge treats the columns alike. Equal seeds keep the same rows."""
    X, labeled = reduce_features(sample, MAX_ROWS, "auto")
    return zscore(X), labeled


def _logits(theta: Floats, X: Floats, Z: Floats) -> tuple[Floats, Floats]:
    """Those of f and of e. ``theta`` holds the two intercepts, f's weights and e's weights."""
    by_x, by_z = np.split(theta[2:], [X.shape[1]])
    return theta[0] + X @ by_x, theta[1] + Z @ by_z


def _loss(theta: Floats, X: Floats, Z: Floats, labeled: Mask) -> tuple[float, Floats]:
    """The penalised negative log-likelihood of the labels, and its gradient."""
    a, b = _logits(theta, X, Z)
    log_f, log_e = log_expit(a), log_expit(b)
    # An unlabeled row is a positive that was missed, or a negative.
    log_missed = log_f + log_e - b
    log_unlabeled = np.logaddexp(log_missed, log_f - a)
    w = np.where(labeled, 1, np.exp(log_missed - log_unlabeled))
    by_a, by_b = np.exp(log_f) - w, w * (np.exp(log_e) - labeled)
    weights = theta[2:]
    loss = weights @ weights / 2 - np.where(labeled, log_f + log_e, log_unlabeled).sum()
    return loss, np.r_[by_a.sum(), by_b.sum(), np.r_[by_a @ X, by_b @ Z] + weights]
