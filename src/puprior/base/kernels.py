"""Compiling kernels with Numba. Its cache only saves time, so no fault of the cache is an error."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache


class _Cache(FunctionCache):
    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):  # the disk is full, or the index is damaged and read-only
            super().save_overload(*entry)


def kernel(*, allocates: bool = True, **options: Any) -> Callable[[Any], Any]:
    """Compile on first use, without the GIL, and keep the result if there is a place for it.

    A kernel that ``allocates`` no array need not count references, which makes both its calls and
    its compilation faster. It also divides as NumPy does, without checking for zero.
    """
    options |= {} if allocates else {"_nrt": False, "error_model": "numpy"}

    def compiled(function: Any) -> Any:
        dispatcher = njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
        with suppress(RuntimeError):  # no folder can be written to
            dispatcher._cache = _Cache(function)
        return dispatcher

    return compiled
