import json
import pickle
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from puprior.base.errors import InputError
from puprior.classifiers import model_file
from puprior.classifiers.model_file import KINDS, fit_model, load_model, save_model
from tests.samples import gaussians

# Written once, by version 0.1.0, and never to be regenerated: users keep files like these.
STORED = Path(__file__).parent / "stored"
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


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_gives_the_same_probabilities(kind, tmp_path):
    X, s, _ = gaussians(0.3, 100, 300)
    X[::9, 0] = np.nan
    model, extra = fit_model(kind, X, s == 1, 0.3, 0, 1), {"columns": ["größe", "国"]}
    save_model(tmp_path / "model.pu", model, extra)
    loaded, loaded_extra = load_model(tmp_path / "model.pu")
    assert (loaded.kind, loaded.prior, loaded_extra) == (kind, 0.3, extra)

    new, _, y = gaussians(0.3, 0, 300, seed=1)
    found = loaded.probabilities(new)
    np.testing.assert_array_equal(found, model.probabilities(new))
    np.testing.assert_allclose(loaded.probabilities(sparse.csr_matrix(new)), found, atol=1e-6)
    assert ((found > 0.5) == y).mean() > 0.95

    save_model(tmp_path / "again.pu", loaded, loaded_extra)
    assert (tmp_path / "again.pu").read_bytes() == (tmp_path / "model.pu").read_bytes()


@pytest.mark.parametrize("kind", ["posterior", "forest"])
def test_format_1_still_opens_and_gives_its_recorded_answers(kind):
    model, extra = load_model(stored(kind))
    assert (model.kind, model.prior, model.n_features) == (kind, 0.3, 2)
    np.testing.assert_allclose(model.probabilities(PROBES), extra["answers"], atol=1e-6)


@given(st.sampled_from(KINDS), st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_changed_byte_or_a_cut_is_noticed_or_harmless(tmp_path_factory, kind, where, flip):
    content, path = bytearray(stored(kind).read_bytes()), tmp_path_factory.mktemp("m") / "m.pu"
    at = int(where * len(content))
    content[at] ^= flip
    path.write_bytes(content if flip else content[:at])
    try:
        model, extra = load_model(path)
    except InputError as error:
        assert ("damaged" in str(error)) == (at >= 42 or (flip > 0 and at < 30))
    else:
        np.testing.assert_allclose(model.probabilities(PROBES), extra["answers"], atol=1e-6)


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
    ],
)
def test_unsound_contents_are_refused_on_loading(kind, changes, tmp_path):
    assert load_model(rewritten(kind, tmp_path / "same.pu"))[0].kind == kind
    with pytest.raises(InputError, match=r"m\.pu is damaged"):
        load_model(rewritten(kind, tmp_path / "m.pu", **changes))


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    path = rewritten("posterior", tmp_path / "m.pu", {"format": 2, "kind": "new"}, weights=None)
    with pytest.raises(InputError, match=r"newer puprior: it has format 2.*Upgrade"):
        load_model(path)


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
            load_model(tmp_path / name)


def test_an_oversized_file_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        load_model(stored("posterior"))


@pytest.mark.parametrize("kind", KINDS)
def test_rows_of_another_width_are_refused(kind):
    with pytest.raises(InputError, match="fitted on 2 features, but these rows have 1"):
        load_model(stored(kind))[0].probabilities(np.ones((3, 1)))


def test_an_unknown_kind_lists_the_kinds():
    with pytest.raises(InputError, match="Did you mean 'forest'"):
        fit_model("forrest", np.ones((4, 1)), np.arange(4) < 2, 0.3, 0, 1)
