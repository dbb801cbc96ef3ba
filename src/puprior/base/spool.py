"""Rows that wait on disk, so that no table has to fit in memory."""

import ctypes
import mmap
import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from tempfile import TemporaryFile, gettempdir
from threading import Lock
from weakref import WeakSet

import numpy as np
import pyarrow as pa

from puprior.base.arrays import Ints
from puprior.base.errors import NO_ROOM

SORTED_BYTES = 40_000_000
"""How much of a table is in memory at a time while it is put in order. Set by hand."""
_MAPS, _LOCK = WeakSet[mmap.mmap](), Lock()


class Spool:
    """Arrow tables in a memory-mapped temporary file, which not even a crash leaves behind.

    ``starts`` has the position of each table's first row, and then the number of rows.
    """

    def __init__(self, tables: Iterable[pa.Table]) -> None:
        self.starts, self._offsets = [0], [0]
        with needing_room(), TemporaryFile() as file:
            for table in tables:
                # A stream for each table, since their types may differ.
                with pa.ipc.new_stream(file, table.schema) as stream:
                    stream.write(table)
                self._offsets.append(file.tell())
                self.starts.append(self.starts[-1] + len(table))
            file.flush()
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        with _LOCK:
            _MAPS.add(self._map)
        self.nbytes = len(self._map)

    def read(self, number: int) -> pa.Table:
        release_pages()
        return pa.ipc.open_stream(pa.py_buffer(self._map)[self._offsets[number] :]).read_all()

    def tables(self) -> Iterator[pa.Table]:
        return map(self.read, range(len(self.starts) - 1))

    def take(self, rows: Ints) -> pa.Table:
        """These rows, in this order."""
        # Table by table: Arrow's take would first copy all of them into one.
        order = np.argsort(rows, kind="stable")
        parts = np.split(rows[order], rows[order].searchsorted(self.starts[1:-1]))
        found = joined(
            _taken(self.read(number), part - self.starts[number])
            for number, part in enumerate(parts)
            if len(part) or not number
        )
        return _taken(found, order.argsort())


def spooled(columns: list[pa.ChunkedArray], at_once: int = 100) -> list[pa.ChunkedArray]:
    """Columns of one type, each in one piece and on disk. They are stored end to end."""
    groups = [columns[at : at + at_once] for at in range(0, len(columns), at_once)]
    flat = (
        pa.concat_arrays([part for cells in group for part in cells.chunks]) for group in groups
    )
    tables, size = Spool(pa.table([cells], [""]) for cells in flat).tables(), len(columns[0])
    return [
        table[0].slice(at * size, size)
        for table, group in zip(tables, groups, strict=True)
        for at in range(len(group))
    ]


def release_pages() -> None:
    """Or all that was ever read from a spool counts as memory in use. It can still be read."""
    with _LOCK:
        maps = list(_MAPS)
    for each in maps if hasattr(mmap, "MADV_DONTNEED") else ():
        each.madvise(mmap.MADV_DONTNEED)


def release_memory() -> None:
    """After a large step. NumPy and Arrow each keep what they have freed for themselves."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _taken(table: pa.Table, rows: Ints) -> pa.Table:
    """A stretch of rows needs no copy."""
    is_stretch = len(rows) and (np.diff(rows) == 1).all()
    return table.slice(rows[0], len(rows)) if is_stretch else table.take(rows)


@contextmanager
def needing_room() -> Iterator[None]:
    """Around writes to the temporary folder, to say what to do if that is full."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        advice = "Set TMPDIR to a folder with room for six times the data as CSV."
        raise OSError(error.errno, f"{error.strerror}. {advice}", gettempdir()) from error


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    """One table. A column may hold whole numbers in one of them and fractions in another."""
    return pa.concat_tables(tables, promote_options="permissive")


def reordered(tables: Iterable[pa.Table], order: Ints) -> Iterator[pa.Table]:
    """The rows of all ``tables``, in pieces, so that the one at ``order[0]`` comes first."""
    ranks, stored_at = order.argsort(), np.empty_like(order)

    # Each table is stored in its final order, so that a piece reads one stretch of each.
    def presorted() -> Iterator[pa.Table]:
        done = 0
        for table in chain.from_iterable(map(_in_pieces, tables)):
            own = ranks[done : done + len(table)]
            stored_at[np.sort(own)] = done + np.arange(len(table))
            done += len(table)
            yield table.take(own.argsort())

    spool = Spool(presorted())
    release_memory()
    yield from map(spool.take, np.array_split(stored_at, 1 + spool.nbytes // SORTED_BYTES))


def _in_pieces(table: pa.Table) -> Iterator[pa.Table]:
    size = 1 + len(table) // (1 + table.nbytes // SORTED_BYTES)
    return (table.slice(start, size) for start in range(0, len(table) or 1, size))
