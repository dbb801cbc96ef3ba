"""Compiling kernels with Numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def kernel(*, allocates: bool = True, **options: Any) -> Callable[[Any], Any]:
    """Compile on first use, without the GIL, and keep the result if there is a place for it.

    A kernel that ``allocates`` no array need not count references, which makes both its calls and
    its compilation faster. It also divides as NumPy does, without checking for zero.
    """
    options |= {} if allocates else {"_nrt": False, "error_model": "numpy"}

    def compiled(function: Any) -> Any:
        dispatcher = njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
        # cache=True would fail on import where no folder can be written to.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return dispatcher

    return compiled
