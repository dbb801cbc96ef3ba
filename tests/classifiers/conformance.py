"""scikit-learn's estimator checks, for classifiers that take only PU labels."""

from sklearn.utils.estimator_checks import check_estimator

EXPECTED_FAILURES = dict.fromkeys(
    [
        "check_classifier_data_not_an_array",
        "check_classifiers_classes",
        "check_estimators_dtypes",
        "check_fit2d_1feature",
    ],
    "It needs arbitrary class labels, and PU labels are 1 and either 0 or -1.",
)


def run_estimator_checks(estimator):
    """Every check passes but the expected failures, and those fail on the labels alone."""
    results = check_estimator(estimator, expected_failed_checks=EXPECTED_FAILURES, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "xfail"}
    assert failed.keys() == EXPECTED_FAILURES.keys()
    for error in failed.values():
        assert "Mark labeled positives with 1" in str(error)
