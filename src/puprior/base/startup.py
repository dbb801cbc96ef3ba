"""For programs that import much and then run briefly."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Or Python searches the libraries' many objects for cycles again and again, and at exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
