import pandas as pd
import pytest

from puprior import InputError, estimate_prior, estimate_prior_from_scores
from puprior.study.datasets.catalogue import Recipe
from puprior.study.datasets.labels import apply_rule
from puprior.study.outputs.progress import show
from puprior.study.planning.fingerprints import function_fingerprint
from puprior.study.planning.own import read_own
from tests.samples import gaussians


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"file": __file__, "lable": "known"}, "Did you mean 'label'"),
        ({"file": "absent.csv"}, "does not exist"),
        ({"label": "known"}, "needs a `file`"),
        ({"file": __file__, "level": 95}, "--level"),
        ({"file": __file__, "score": "risk"}, "use score_column"),
    ],
)
def test_a_mistake_in_an_entry_is_named_before_any_job(entry, message):
    with pytest.raises(InputError, match=message):
        read_own({"cases": entry}, 0)


@pytest.mark.parametrize(
    "labels", [pd.Series([1, 0], name="known"), pd.Series(["1", "unknown"]), pd.Series([1, None])]
)
def test_a_file_with_known_positives_only_is_no_labeled_set(labels):
    with pytest.raises(InputError, match="under `own`"):
        apply_rule(labels, Recipe(["a.csv"], [1]))


def test_negatives_that_are_listed_are_believed():
    labels = pd.Series([1, 0], name="known")
    assert apply_rule(labels, Recipe(["a.csv"], [1], negative=[0]))[1].tolist() == [True, False]


def test_a_module_that_is_missing_or_broken_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"Put mine\.py in the working folder"):
        function_fingerprint("mine:estimate")
    (tmp_path / "mine.py").write_text("def estimate(:")
    with pytest.raises(InputError, match=r"mine\.py, line 1"):
        function_fingerprint("mine:estimate")


def test_python_takes_the_same_function(tmp_path):
    def above(values, labeled, seed, cut=2):
        return (values.reshape(len(labeled), -1)[~labeled, 0] > cut).mean()

    X, s, y = gaussians(shift=10)
    est = estimate_prior(X, s, above, options={"reads": "features", "cut": 5})
    assert (est.alpha, est.method) == (0.3, "above")
    assert y[est.ranking().index[:500]].all()
    assert "above" in est.report(tmp_path / "report.html").read_text()
    assert estimate_prior_from_scores(X[:, 0] - 3, s, above).alpha == 0.3
    with pytest.raises(InputError, match="returned 30"):
        estimate_prior_from_scores(X[:, 0], s, lambda *_: 30)


def test_progress_hides_the_routine_and_no_error(capsys):
    routine = ["Select jobs to execute...", "[Sat Dec 26 09:00:00 2026]", "3 of 9 steps (33%) done"]
    show([*routine, "Error in rule split:", "", "Tables: results/"])
    assert capsys.readouterr().out == "Error in rule split:\nTables: results/\n"
