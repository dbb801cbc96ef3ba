"""Rows that wait on disk, so that no table has to fit in memory."""

from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock
from weakref import finalize

import numpy as np
import pyarrow as pa

from puprior.base.arrays import Ints

SORTED_BYTES = 1 << 27
"""About so much of a table is put in order at a time."""
_IN_MEMORY = 1 << 22


class Spool:
    """Arrow tables in a temporary file. It has no name, so not even a crash leaves it behind.

    ``starts`` has the position of each table's first row, and then the number of rows.
    """

    def __init__(self) -> None:
        self._file, self._lock = SpooledTemporaryFile(_IN_MEMORY), Lock()  # noqa: SIM115
        finalize(self, self._file.close)
        self._offsets, self.starts, self.nbytes = [0], [0], 0

    def append(self, table: pa.Table) -> None:
        try:
            self._file.seek(self._offsets[-1])
            with pa.ipc.new_stream(self._file, table.schema) as stream:
                stream.write(table)
            self._file.flush()
        except OSError as error:
            advice = "Set TMPDIR to a folder with room for six times the data as CSV."
            raise OSError(error.errno, f"{error.strerror}. {advice}", gettempdir()) from error
        self._offsets.append(self._file.tell())
        self.starts.append(self.starts[-1] + len(table))
        self.nbytes += table.nbytes

    def read(self, number: int, columns: Sequence[int] = ()) -> pa.Table:
        """One table: all of it, or the columns at these positions."""
        with self._lock:
            self._file.seek(self._offsets[number])
            packed = pa.allocate_buffer(self._offsets[number + 1] - self._offsets[number])
            self._file.readinto(packed)
        table = pa.ipc.open_stream(packed).read_all()
        # A copy of a few columns lets the memory of the others go.
        is_part = 0 < len(columns) < table.num_columns / 2
        table = table.select(columns) if len(columns) else table
        return table.take(np.arange(len(table))) if is_part else table

    def tables(self, columns: Sequence[int] = ()) -> Iterator[pa.Table]:
        return (self.read(number, columns) for number in range(len(self.starts) - 1))

    def take(self, rows: Ints) -> pa.Table:
        """These rows, in this order. Only the tables that hold one are read."""
        order = np.argsort(rows, kind="stable")
        parts = np.split(rows[order], rows[order].searchsorted(self.starts[1:-1]))
        found = [
            self.read(number).take(part - self.starts[number])
            for number, part in enumerate(parts)
            if len(part) or not (len(rows) or number)
        ]
        return joined(found) if (np.diff(order) == 1).all() else joined(found).take(order.argsort())


def joined(tables: Iterable[pa.Table]) -> pa.Table:
    """One table. A column may hold whole numbers in one of them and fractions in another."""
    return pa.concat_tables(tables, promote_options="permissive")


def reordered(arrays: Iterable[pa.Array], order: Ints) -> Iterator[pa.Array]:
    """The values of all ``arrays``, in pieces, so that the one at ``order[0]`` comes first."""
    places, given = np.empty_like(order), Spool()
    places[order] = np.arange(len(order))
    for values in arrays:
        at = given.starts[-1]
        given.append(pa.table({"place": places[at : at + len(values)], "value": values}))

    # Each table is cut into the pieces that go to each stretch of the result.
    count, pieces = 1 + given.nbytes // SORTED_BYTES, Spool()
    borders = np.linspace(0, len(order), count + 1)
    for table in given.tables():
        table = table.sort_by("place")
        ends = np.searchsorted(table["place"], borders)
        for start, size in zip(ends, np.diff(ends), strict=False):
            pieces.append(table.slice(start, size))
    del given
    for stretch in range(count):
        parts = map(pieces.read, range(stretch, len(pieces.starts) - 1, count))
        yield joined(parts).sort_by("place")["value"].combine_chunks()
