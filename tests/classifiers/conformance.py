"""scikit-learn's estimator checks, for classifiers that take only PU labels."""

from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import has_fit_parameter

REASON = "It needs arbitrary class labels, and PU labels are 1 and either 0 or -1."
OTHER_LABELS = [
    "check_classifier_data_not_an_array",
    "check_classifiers_classes",
    "check_estimators_dtypes",
    "check_fit2d_1feature",
]
OTHER_LABELS_WITH_WEIGHTS = [
    "check_sample_weights_not_an_array",
    "check_sample_weights_not_overwritten",
    "check_sample_weights_pandas_series",
    "check_sample_weights_shape",
]


def run_estimator_checks(estimator):
    """Every check passes but the expected failures, and those fail on the labels alone."""
    weighted = has_fit_parameter(estimator, "sample_weight")
    expected = dict.fromkeys(OTHER_LABELS + OTHER_LABELS_WITH_WEIGHTS * weighted, REASON)
    results = check_estimator(estimator, expected_failed_checks=expected, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "xfail"}
    assert failed.keys() == expected.keys()
    for error in failed.values():
        assert "Mark labeled positives with 1" in f"{error} {error.__context__}"
