import json
import pickle
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

from puprior import InputError, PosteriorClassifier, PUExtraTrees, PUNetwork, load
from puprior.classifiers import model_file
from tests.samples import gaussians

# Written once, by version 0.1.0, and never to be regenerated: users keep files like these.
STORED = Path(__file__).parent / "stored"
KINDS = ("posterior", "forest")
ONE_NUMBER = {"kind": "number", "name": "x"}
PROBES = np.array([[0, 0], [2, 2], [4, 4], [np.nan, 3], [-1e9, 1e9]])


def stored(kind):
    return STORED / f"{kind}_format_1.pu"


def rewritten(kind, path, header=(), **changes):
    """A copy with good checksums, in which header fields are replaced and arrays changed."""
    with ZipFile(stored(kind)) as old, ZipFile(path, "w") as new:
        fields = json.loads(old.read("puprior.json")) | dict(header)
        new.writestr("puprior.json", json.dumps(fields))
        for name in old.namelist()[1:]:
            change = changes.get(name.removesuffix(".npy"), np.asarray)
            if change is not None:
                with new.open(name, "w") as file:
                    np.save(file, change(np.load(BytesIO(old.read(name)))))
    return path


def recorded_answers(kind):
    with ZipFile(stored(kind)) as archive:
        return json.loads(archive.read("puprior.json"))["extra"]["answers"]


@pytest.mark.parametrize(
    "model",
    [
        PosteriorClassifier(prior=0.3),
        PUExtraTrees(np.float32(0.25), n_estimators=np.int64(20), max_features=None),
        PUNetwork(0.3, hidden=(8, 4), epochs=30, learning_rate=0.05),
    ],
    ids=lambda model: model.kind,
)
def test_a_saved_model_comes_back_as_the_same_estimator(model, tmp_path):
    X, s, _ = gaussians(0.3, 100, 300)
    X[::9, 0] = np.nan
    names = ["größe", "国"]
    model.fit(pd.DataFrame(X, columns=names), s).save(tmp_path / "model.pu")
    loaded = load(tmp_path / "model.pu")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert (loaded.prior_, list(loaded.feature_names_in_)) == (model.prior_, names)
    for name in {"feature_importances_", "risk_curve_", "classes_"} & set(vars(model)):
        np.testing.assert_array_equal(getattr(loaded, name), getattr(model, name))

    new, _, y = gaussians(0.3, 0, 300, seed=1)
    new = pd.DataFrame(new, columns=names)
    np.testing.assert_array_equal(loaded.predict_proba(new), model.predict_proba(new))
    assert loaded.score(new, y) > 0.95

    loaded.save(tmp_path / "again.pu")
    assert (tmp_path / "again.pu").read_bytes() == (tmp_path / "model.pu").read_bytes()


def test_a_model_that_cannot_be_saved_says_why_and_leaves_no_file(tmp_path):
    with pytest.raises(NotFittedError):
        PUExtraTrees().save(tmp_path / "m.pu")
    model = PosteriorClassifier(LogisticRegression(), 0.3).fit(*gaussians()[:2])
    with pytest.raises(InputError, match="cannot hold your own estimator"):
        model.save(tmp_path / "m.pu")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", KINDS)
def test_format_1_opens_gives_its_recorded_answers_and_can_be_saved_again(kind, tmp_path):
    load(stored(kind)).save(tmp_path / "again.pu")
    for model in load(stored(kind)), load(tmp_path / "again.pu"):
        assert (model.kind, model.prior_, model.n_features_in_) == (kind, 0.3, 2)
        for probes in PROBES, sparse.csr_matrix(PROBES):
            found = model.predict_proba(probes)[:, 1]
            np.testing.assert_allclose(found, recorded_answers(kind), atol=1e-6)


@given(st.sampled_from(KINDS), st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_changed_byte_or_a_cut_is_noticed_or_harmless(tmp_path_factory, kind, where, flip):
    content, path = bytearray(stored(kind).read_bytes()), tmp_path_factory.mktemp("m") / "m.pu"
    at = int(where * len(content))
    content[at] ^= flip
    path.write_bytes(content if flip else content[:at])
    try:
        model = load(path)
    except InputError as error:
        assert ("damaged" in str(error)) == (at >= 42 or (flip > 0 and at < 30))
    else:
        np.testing.assert_allclose(
            model.predict_proba(PROBES)[:, 1], recorded_answers(kind), atol=1e-6
        )


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("forest", {"feature": lambda a: a + 2}),
        ("forest", {"left": np.zeros_like}),
        ("forest", {"left": lambda a: a + 10**6}),
        ("forest", {"roots": lambda a: a - 1}),
        ("forest", {"vote": lambda a: a[:-1]}),
        ("forest", {"header": {"n_features": 1}}),
        ("forest", {"header": {"kind": "posterior"}}),
        ("posterior", {"features": lambda a: a + 2}),
        ("posterior", {"features": lambda a: a - 1}),
        ("posterior", {"features": lambda a: a * 1.0}),
        ("posterior", {"cuts": lambda a: a[:, 1:]}),
        ("posterior", {"leaves": lambda a: a[:, ::2]}),
        ("posterior", {"weights": lambda a: a * np.nan}),
        ("posterior", {"weights": lambda a: a.astype(object)}),
        ("posterior", {"low": lambda a: a.astype(str)}),
        ("posterior", {"bias": None}),
        ("posterior", {"knots": lambda a: a[::-1]}),
        ("posterior", {"knots": lambda a: a[:0], "probabilities": lambda a: a[:0]}),
        ("posterior", {"probabilities": lambda a: a * 2}),
        ("posterior", {"header": {"format": "one"}}),
        ("posterior", {"header": {"kind": "network"}}),
        ("posterior", {"header": {"prior": 3}}),
        ("posterior", {"header": {"extra": 7}}),
        ("posterior", {"header": {"extra": {"encoder": {"columns": [{"kind": "picture"}]}}}}),
        ("forest", {"header": {"extra": {"encoder": {"columns": [ONE_NUMBER]}}}}),
    ],
)
def test_unsound_contents_are_refused_on_loading(kind, changes, tmp_path):
    assert load(rewritten(kind, tmp_path / "same.pu")).kind == kind
    with pytest.raises(InputError, match=r"m\.pu is damaged"):
        load(rewritten(kind, tmp_path / "m.pu", **changes))


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    path = rewritten("posterior", tmp_path / "m.pu", {"format": 3, "kind": "new"}, weights=None)
    with pytest.raises(InputError, match=r"newer puprior: it has format 3.*Upgrade"):
        load(path)


def test_other_files_are_named_for_what_they_are(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    (tmp_path / "model.pkl").write_bytes(pickle.dumps({"prior": 0.3}))
    (tmp_path / "empty").touch()
    np.savez(tmp_path / "arrays.npz", weights=np.ones(3))
    messages = dict.fromkeys(["table.csv", "model.pkl", "arrays.npz"], "not a puprior model")
    for name, message in (
        messages | {"empty": "is empty", "absent": "No such", ".": "Cannot read"}
    ).items():
        with pytest.raises(InputError, match=message):
            load(tmp_path / name)


def test_an_oversized_file_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        load(stored("posterior"))


@pytest.mark.parametrize("kind", KINDS)
def test_rows_of_another_width_are_refused(kind):
    with pytest.raises(InputError, match=r"X has 1 features, but .* is expecting 2"):
        load(stored(kind)).predict_proba(np.ones((3, 1)))
