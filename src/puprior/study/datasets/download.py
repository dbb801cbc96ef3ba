"""Downloads that reach the cache only when they are whole and hold the expected data."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
import requests
from pooch.hashes import hash_matches

from puprior.study.datasets import Unavailable
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import Address, Recipe
from puprior.study.datasets.sources import DatasetCopy

TIMEOUT = 60.0
"""Seconds that a server may stay silent. Set by hand."""
RETRIES = 5
"""Further attempts, before which pooch waits 1, 2, 3... seconds. Set by hand."""


def download(
    urls: tuple[Address, ...], forms: tuple[Recipe, ...], folder: Path, *, offline: bool
) -> None:
    """Fetch all the files of a set into ``folder``, unless they are there.

    Raises `Unavailable` on any fault, and the folder is then as it was.
    """
    if all(_is_intact(folder / address.name, address) for address in urls):
        return
    if offline:
        raise Unavailable(f"The files in {folder} are missing or damaged, and downloads are off.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        paths = tuple(Path(scratch, address.name) for address in urls)
        for address, path in zip(urls, paths, strict=True):
            _fetch_any(address, path, folder)
        # Most addresses have no known checksum. A wrong file that stayed in the cache would never
        # be fetched again, so read it in full first.
        binarize(DatasetCopy("upstream", paths, forms))
        folder.mkdir(exist_ok=True)
        for path in paths:
            path.replace(folder / path.name)


def _fetch_any(address: Address, path: Path, folder: Path) -> None:
    faults = []
    for url in (address.url, *address.alternatives):
        try:
            return _fetch(url, address, path)
        except Unavailable as error:
            faults.append(str(error))
    raise Unavailable(f"{' '.join(faults)} If you can get it, put it at {folder / address.name}.")


def _fetch(url: str, address: Address, path: Path) -> None:
    # pooch is not told the checksum, because it would download a wrong file again and again.
    cache = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, RETRIES)
    path.unlink(missing_ok=True)  # what another address sent
    try:
        cache.fetch(path.name, downloader=_attempt)
    except requests.RequestException as error:
        raise Unavailable(f"{url} {_fault(error)}.") from error
    with path.open("rb") as stream:
        start = stream.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith((b"<!doctype html", b"<html")):
        raise Unavailable(f"{url} sent a web page in place of the file.")
    if not _is_intact(path, address):
        raise Unavailable(f"{url} sent a file whose checksum is not {address.checksum}.")


def _is_intact(path: Path, address: Address) -> bool:
    return path.is_file() and hash_matches(path, address.checksum)


def _attempt(url: str, file: str, cache: pooch.Pooch) -> None:
    """pooch retries any error of requests, so a missing or forbidden file raises `Unavailable`."""
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16, timeout=TIMEOUT)
    try:
        downloader(url, file, cache)
    except requests.HTTPError as error:
        reply = error.response
        if reply is not None and reply.status_code < 500 and reply.status_code not in (408, 429):
            raise Unavailable(f"{url} {_fault(error)}.") from error
        raise


def _fault(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "broke off the transfer"
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return f"was silent for {TIMEOUT:g} seconds"
    return f"could not be reached ({type(error).__name__})"
