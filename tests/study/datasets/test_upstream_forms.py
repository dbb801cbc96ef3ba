"""The catalogue's own recipes, on a few rows in the layout of each upstream archive."""

import gzip
import io
import struct
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.io import savemat

from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.sources import DatasetCopy
from tests.study.datasets.packing import (
    CATALOGUE,
    as_rar,
    as_tar,
    as_unix_compress,
    as_zip,
    needs_libarchive,
    put,
)

pytestmark = needs_libarchive


@pytest.fixture
def read(tmp_path):
    def read(name, content, **changes):
        """``content`` is that of the set's one address, or a mapping of files."""
        entry = CATALOGUE[name]
        files = content if isinstance(content, dict) else {entry.urls[0].name: content}
        forms = tuple(replace(form, counts={}, **changes) for form in entry.forms)
        return binarize(DatasetCopy("upstream", put(tmp_path, files), forms))[0]

    return read


def assert_rows(dataset, X, y):
    assert_allclose(dataset.X, X)
    assert_array_equal(dataset.y, np.array(y, bool), strict=True)


def assert_tfidf(dataset, counts, y, n_train=None):
    counts = np.array(counts)
    train = counts[:n_train]
    weights = counts * (1 + np.log((1 + len(train)) / (1 + (train > 0).sum(axis=0))))
    lengths = np.linalg.norm(weights, axis=1, keepdims=True)
    assert dataset.X.format == "csr"
    assert_rows(dataset._replace(X=dataset.X.toarray()), weights / np.maximum(lengths, 1e-9), y)


def as_mat(**variables):
    stream = io.BytesIO()
    savemat(stream, variables)
    return stream.getvalue()


def test_smartphone(read):
    files = {
        "Train/X_train.txt": "0.5 -1e-2\r\n0.25 1\r\n",
        "Train/y_train.txt": "1\r\n11\r\n",
        "Train/subject_id_train.txt": "7\r\n7\r\n",
        "Test/X_test.txt": "-1 0\r\n",
        "Test/y_test.txt": "1\r\n",
    }
    assert_rows(read("smartphone", as_zip(files)), [[0.5, -0.01], [0.25, 1], [-1, 0]], [1, 0, 1])


def test_nips(read):
    text = '"","1987_1","2011_12","2012_1"\n"abalone",2,0,1\n"null",0,3,1\n'
    dataset = read("nips", as_zip({"NIPS_1987-2015.csv": text}))
    assert_tfidf(dataset, [[2, 0], [0, 3], [1, 1]], [0, 0, 1])


@pytest.mark.parametrize("name", ["inauthentic", "lifesci"])
def test_sets_without_a_public_source_can_be_supplied(read, name):
    X = sparse.csc_matrix([[0.5, 0], [0, 2]])
    for files in {f"{name}.mat": as_mat(X=X, y=[1, 0])}, {f"{name}.svm": "1 1:0.5\n-1 2:2\n"}:
        dataset = read(name, files)
        assert_rows(dataset._replace(X=dataset.X.toarray()), X.toarray(), [1, 0])


def test_wilt_in_both_forms(read):
    header = "class,GLCM_pan,Mean_Green\n"
    files = {"training.csv": header + "w,0,0\nw,1,2\n", "testing.csv": header + "n,0,0\nn,3,4\n"}
    struct_ = as_mat(data={"X": [[1.0, 2], [3, 4]], "Y": [[1], [0]]})
    for content in as_zip(files), {"wilt.mat": struct_}:
        assert_rows(read("wilt", content), [[1, 2], [3, 4]], [1, 0])


@pytest.mark.parametrize("batches", [range(1, 11), [1, 2, 3, 4, 5, 6, 8, 9]])
def test_gas_says_when_it_is_partial(tmp_path, batches):
    files = {f"Dataset/batch{i}.dat": f"1 1:{i} 128:9\n2 1:7\n5 1:-{i}\n" for i in batches}
    forms = tuple(replace(form, counts={}) for form in CATALOGUE["gas"].forms)
    dataset, record = binarize(
        DatasetCopy("mirror", put(tmp_path, {"a.zip": as_zip(files)}), forms)
    )
    assert dataset.X.shape == (2 * len(batches), 127)
    assert_array_equal(dataset.X.sum(axis=1), np.outer(batches, [1, -1]).ravel())
    assert_array_equal(dataset.y, dataset.X[:, 0] > 0)
    assert (record["differs"] is None) == (len(batches) == 10)


def test_bank_in_a_nested_zip(read):
    text = (
        '"age";"job";"marital";"education";"loan";"contact";"month";"poutcome";"y"\n'
        '58;"a";"married";"b";"yes";"c";"may";"d";"no"\n44;"a";"single";"b";"no";"c";"may";"d";"yes"'
    )
    dataset = read("bank", as_zip({"bank.zip": as_zip({"bank.csv": "", "bank-full.csv": text})}))
    assert_rows(dataset, [[58, 1, 0, 1], [44, 0, 1, 0]], [0, 1])
    assert dataset.names == ("age", "marital=married", "marital=single", "loan")


def test_adult_with_the_quirks_of_its_test_file(read):
    files = {"adult.data": "39, ?, <=50K\n\n", "adult.test": "|1x3 Cross\n25, Private, >50K.\n\n"}
    assert_rows(read("adult", as_zip(files)), [[39, 1, 0], [25, 0, 1]], [0, 1])


def test_shuttle_in_unix_compress(read):
    files = {"shuttle.trn.Z": as_unix_compress(b"5 -6 4\n5 -6 1\n"), "shuttle.tst": "7 8 4\n"}
    assert_rows(read("shuttle", as_zip(files)), [[5, -6], [5, -6], [7, 8]], [1, 0, 1])


@pytest.mark.parametrize("text", ["EI,  A-1,   AC\nIE,  B-2,   GC\n", "EI  A-1  AC\nIE  B-2  GC"])
def test_molbio_with_commas_or_blanks(read, text):
    assert_rows(read("molbio", as_zip({"splice.data": text})), [[1, 0, 1], [0, 1, 1]], [0, 1])


def test_mnist(read):
    def idx(shape, values):
        header = struct.pack(f">I{len(shape)}I", 0x800 + len(shape), *shape)
        return gzip.compress(header + bytes(values))

    contents = [idx((2, 1, 2), [0, 255, 1, 2]), idx((2,), [8, 7])]
    contents += [idx((1, 1, 2), [3, 4]), idx((1,), [0])]
    names = [address.name for address in CATALOGUE["mnist"].urls]
    dataset = read("mnist", dict(zip(names, contents, strict=True)), test_rows=1)
    assert_rows(dataset, [[0, 255], [1, 2], [3, 4]], [1, 0, 1])
    assert dataset.test.tolist() == [False, False, True]


def test_bbc(read):
    matrix = "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 2\n1 2 1\n2 2 5\n"
    files = {"bbc.mtx": matrix, "bbc.classes": "%Objects\n0 0\n2 4\n1 2\n"}
    assert_tfidf(read("bbc", as_zip(files)), [[2, 0], [1, 5], [0, 0]], [0, 1, 0])


def test_newsgroups_takes_its_words_from_the_training_part(read):
    files = {
        "20news-bydate-test/comp.graphics/1": b"pixel unseen",
        "20news-bydate-train/sci.med/2": b"caf\xe9 pixel",
        "20news-bydate-train/comp.graphics/3": b"Pixel pixel",
    }
    dataset = read("newsgroups", as_tar(files, "gz"), test_rows=1)
    assert_tfidf(dataset, [[0, 2], [1, 1], [0, 1]], [1, 0, 1], n_train=2)


def test_reuters_keeps_stories_of_one_kind(read):
    def story(body, *kinds):
        tags = "".join(f"<{kind}><D>x</D></{kind}>" for kind in kinds)
        return f"<REUTERS>{tags}<TEXT>{body and f'<BODY>{body}</BODY>'}</TEXT></REUTERS>\n"

    text = story("oil &lt;up>\nrare", "PLACES", "PEOPLE") + story("oil oil &lt;up", "EXCHANGES")
    text += story("rare", "PEOPLE", "ORGS") + story("rare", "PLACES") + story("", "PEOPLE")
    archive = as_zip({"reuters21578.tar.gz": as_tar({"reut2-000.sgm": text.encode()}, "gz")})
    assert_tfidf(read("reuters", archive), [[1, 1], [2, 1]], [1, 0])


def test_ttc3600_in_turkish_lower_case(read):
    files = {
        "TTC-3600_Orj/ekonomi/c (1).txt": "\ufeffİHRACAT ihracatlar ISI".encode(),
        "TTC-3600_Orj/spor/c (1).txt": "\u0131s\u0131".encode(),
    }
    assert_tfidf(read("ttc3600", as_rar(files)), [[2, 1], [0, 1]], [1, 0])


def test_webkb_keeps_empty_documents(read):
    dataset = read("webkb", b"student\taa bb\ncourse\t\nfaculty\tbb\n")
    assert_tfidf(dataset, [[1, 1], [0, 0], [0, 1]], [1, 0, 0])
