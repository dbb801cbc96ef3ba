import hashlib
from types import SimpleNamespace

import pytest

from puprior.study.datasets import Unavailable
from puprior.study.datasets import download as module
from puprior.study.datasets.catalogue import make_entry
from tests.study.datasets.packing import as_zip, needs_libarchive, put

pytestmark = needs_libarchive

ARCHIVE = as_zip({"inner/toy.csv": "x,y\n1,1\n2,0\n3,0\n"})
SHA256 = hashlib.sha256(ARCHIVE).hexdigest()


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(module, "RETRIES", 2)
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))


def fetch(server, cache, checksum=None, paths=("/toy.zip",), offline=False):
    known = {"checksum": checksum} if checksum else {}
    urls = [{"url": server.url + path, **known} for path in paths]
    entry = make_entry(
        "toy", {"files": ["toy.csv"], "positive": [1], "counts": {"rows": 3}, "urls": urls}
    )
    module.download(entry.urls, entry.forms, cache / "toy", offline=offline)


def contents(cache):
    return {path: path.is_file() and path.read_bytes() for path in cache.rglob("*")}


@pytest.mark.parametrize("checksum", [None, SHA256, "md5:" + hashlib.md5(ARCHIVE).hexdigest()])
def test_a_file_is_fetched_once(server, tmp_path, checksum):
    server.replies["/toy.zip"] = [ARCHIVE]
    fetch(server, tmp_path, checksum)
    fetch(server, tmp_path, checksum)
    assert contents(tmp_path) == {tmp_path / "toy": False, tmp_path / "toy/toy.zip": ARCHIVE}
    assert server.requests["/toy.zip"] == 1


@pytest.mark.parametrize(
    ("reply", "checksum", "reason", "attempts"),
    [
        (404, None, "answered 404", 1),
        (503, None, "answered 503", 3),
        ("cut", None, "broke off the transfer", 3),
        (b"\n<!DOCTYPE html><html>Please sign in</html>", None, "web page", 1),
        (b"<head><title>Moved</title></head>", None, "toy.zip is damaged", 1),
        (ARCHIVE, "0" * 64, "checksum is not 0000", 1),
        (ARCHIVE[:-30], None, "toy.zip is damaged", 1),
        (as_zip({"other.csv": "x"}), None, "lacks toy.csv", 1),
        (as_zip({"toy.csv": "x,y\n1,1\n2,0\n"}), None, "2 rows in place of 3", 1),
    ],
    ids=["404", "503", "cut", "html", "bare-html", "checksum", "truncated", "member", "counts"],
)
def test_a_fault_is_named_and_leaves_the_cache_as_it_was(
    server, tmp_path, reply, checksum, reason, attempts
):
    put(tmp_path, {"other/other.zip": b"kept"})
    before = contents(tmp_path)
    server.replies["/toy.zip"] = [reply]
    with pytest.raises(Unavailable, match=reason):
        fetch(server, tmp_path, checksum)
    assert contents(tmp_path) == before
    assert server.requests["/toy.zip"] == attempts


def test_a_silent_server_is_given_up(server, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT", 0.05)
    server.replies["/toy.zip"] = ["silence"]
    with pytest.raises(Unavailable, match="was silent"):
        fetch(server, tmp_path)
    assert not contents(tmp_path)


def test_passing_faults_are_retried(server, tmp_path):
    server.replies["/toy.zip"] = [503, "cut", ARCHIVE]
    fetch(server, tmp_path, SHA256)
    assert (tmp_path / "toy/toy.zip").read_bytes() == ARCHIVE


def test_an_alternative_address_is_tried_and_a_failure_says_where_the_file_goes(server, tmp_path):
    address = {"url": f"{server.url}/toy.zip", "alternatives": [f"{server.url}/copy"]}
    entry = make_entry("toy", {"files": ["toy.csv"], "positive": [1], "urls": [address]})
    server.replies["/copy"] = [403, ARCHIVE]
    with pytest.raises(Unavailable, match=r"404.*copy answered 403.*put it at .*/toy/toy\.zip"):
        module.download(entry.urls, entry.forms, tmp_path / "toy", offline=False)
    module.download(entry.urls, entry.forms, tmp_path / "toy", offline=False)
    assert (tmp_path / "toy/toy.zip").read_bytes() == ARCHIVE


def test_a_set_of_several_files_arrives_whole_or_not_at_all(server, tmp_path):
    server.replies["/toy.zip"] = [ARCHIVE]
    with pytest.raises(Unavailable, match=r"second\.zip answered 404"):
        fetch(server, tmp_path, paths=("/toy.zip", "/second.zip"))
    assert not contents(tmp_path)


def test_a_damaged_cache_is_mended_but_not_offline(server, tmp_path):
    server.replies["/toy.zip"] = [ARCHIVE]
    (path,) = put(tmp_path, {"toy/toy.zip": b"rotten"})
    with pytest.raises(Unavailable, match="downloads are off"):
        fetch(server, tmp_path, SHA256, offline=True)
    assert not server.requests
    fetch(server, tmp_path, SHA256)
    assert path.read_bytes() == ARCHIVE
