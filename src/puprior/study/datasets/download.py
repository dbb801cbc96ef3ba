"""Downloads that reach the cache only when they are whole and hold the expected data."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
import requests
from pooch.hashes import hash_matches
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_chain, wait_fixed

from puprior.study.datasets import Unavailable
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import Address, Recipe
from puprior.study.datasets.sources import DatasetCopy

TIMEOUT = 60.0
"""Seconds that a server may stay silent."""
PAUSES = (2.0, 10.0, 30.0)
"""Seconds before each further attempt."""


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
            return _fetch(replace(address, url=url), path)
        except Unavailable as error:
            faults.append(str(error))
    raise Unavailable(f"{' '.join(faults)} If you can get it, put it at {folder / address.name}.")


def _fetch(address: Address, path: Path) -> None:
    downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16, timeout=TIMEOUT)
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        wait=wait_chain(*map(wait_fixed, PAUSES)),
        stop=stop_after_attempt(1 + len(PAUSES)),
        reraise=True,
    )
    try:
        retrying(downloader, address.url, path, None)
    except requests.RequestException as error:
        raise Unavailable(f"{address.url} {_fault(error)}.") from error
    with path.open("rb") as stream:
        start = stream.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith((b"<!doctype html", b"<html")):
        raise Unavailable(f"{address.url} sent a web page in place of the file.")
    if not _is_intact(path, address):
        raise Unavailable(f"{address.url} sent a file whose checksum is not {address.checksum}.")


def _is_intact(path: Path, address: Address) -> bool:
    return path.is_file() and hash_matches(path, address.checksum)


def _may_pass(error: BaseException) -> bool:
    """Whether waiting might help; it does not for a file that is gone or forbidden."""
    if not isinstance(error, requests.RequestException):
        return False
    response = error.response
    return response is None or response.status_code >= 500 or response.status_code in (408, 429)


def _fault(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "broke off the transfer"
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return f"was silent for {TIMEOUT:g} seconds"
    return f"could not be reached ({type(error).__name__})"
