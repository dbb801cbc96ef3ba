import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior.base.errors import InputError
from puprior.study.datasets.archives import Member, find_members
from tests.study.datasets.packing import as_tar, as_unix_compress, as_zip, needs_libarchive, put

pytestmark = needs_libarchive

WRAPPERS = [
    lambda name, content: ("a.zip", as_zip({f"folder/{name}": content})),
    lambda name, content: ("a.tar", as_tar({f"./{name}": content})),
    lambda name, content: ("a.tgz", as_tar({name: content}, "gz")),
    lambda name, content: ("a.tar.bz2", as_tar({name: content}, "bz2")),
]
COMPRESSORS = {
    "": bytes,
    ".gz": gzip.compress,
    ".xz": lambda content: lzma.compress(content, preset=0),
    ".bz2": bz2.compress,
    ".Z": as_unix_compress,
}


@given(
    content=st.text("01,\n", min_size=1, max_size=250).map(str.encode),
    suffix=st.sampled_from(list(COMPRESSORS)),
    wrappers=st.lists(st.sampled_from(WRAPPERS), max_size=3),
)
def test_a_file_is_found_however_it_is_packed(tmp_path_factory, content, suffix, wrappers):
    name, packed = f"x.data{suffix}", COMPRESSORS[suffix](content)
    for wrap in wrappers:
        name, packed = wrap(name, packed)
    paths = put(tmp_path_factory.mktemp("packed"), {name: packed})
    assert find_members(paths, ["x.data"]) == {"x.data": [Member("x.data", content)]}


def test_members_are_sorted_and_clutter_is_skipped(tmp_path):
    names = ["top/b/2", "top/a/1", "top/a/.DS_Store", "__MACOSX/top/a/3", "top/README", "top/a/b/4"]
    paths = put(tmp_path, {"a.zip": as_zip(dict.fromkeys(names, "x"))})
    found = find_members(paths, ["top/*/*"])["top/*/*"]
    assert [member.name for member in found] == ["top/a/1", "top/b/2"]


def test_equal_copies_count_once_and_unequal_ones_are_refused(tmp_path):
    paths = put(tmp_path, {"a.zip": as_zip({"x": "1"}), "x": "1", "old/x": "2"})
    assert find_members(paths[:2], ["x"]) == {"x": [Member("x", b"1")]}
    with pytest.raises(InputError, match="two different files named x"):
        find_members(paths, ["x"])


def test_names_and_links_in_an_archive_never_reach_the_disk(tmp_path):
    (private,) = put(tmp_path, {"private": "not data"})
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(private)
        archive.addfile(link)
    paths = put(tmp_path / "raw", {"a.tar": stream.getvalue(), "b.zip": as_zip({"../x": "1"})})
    before = set(tmp_path.rglob("*"))
    assert find_members(paths, ["link", "x"]) == {"link": [], "x": [Member("x", b"1")]}
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.rar", "a.tar.xz", "x.gz", "x.bz2", "x.Z"])
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"{name} is damaged or unreadable"):
        find_members(put(tmp_path, {name: b"not what its name says"}), ["x"])


def test_nesting_has_an_end(tmp_path):
    content = as_zip({"x": "1"})
    for _ in range(4):
        content = as_zip({"a.zip": content})
    with pytest.raises(InputError, match="nested"):
        find_members(put(tmp_path, {"a.zip": content}), ["x"])
