"""Work that several methods need on the same rows. It is done once, and charged to each of them."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class SharedWork:
    """Valid for one set of rows, labels and seed. No method may change a result that it gets."""

    def __init__(self) -> None:
        self._done: dict[Hashable, tuple[Any, float]] = {}
        self._saved = 0.0

    def clock(self) -> float:
        """The CPU seconds that this process would have used if nothing had been shared."""
        return time.process_time() + self._saved

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """What ``work`` returned when this key was first asked for."""
        if key in self._done:
            self._saved += self._done[key][1]
        else:
            start = self.clock()
            self._done[key] = work(), self.clock() - start
        result: Result = self._done[key][0]
        return result
