"""Threads and progress bars.

Kernels release the GIL and run as separate tasks with their own seeds. So results do not depend
on the number of threads, and callers may fork or start threads of their own.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice
from numbers import Integral
from typing import TypeVar

from puprior.base.errors import InputError

MOST_IN_ADVANCE = 4  # set by hand, to bound memory

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(n_jobs: int | None) -> int:
    """Read ``n_jobs`` as scikit-learn does: None is 1, -1 every core, -2 all but one."""
    if not isinstance(n_jobs, Integral | None) or n_jobs == 0:
        raise InputError(
            f"n_jobs must be a number of threads, or -1 for all cores, not {n_jobs!r}."
        )
    if n_jobs is None or n_jobs > 0:
        return int(n_jobs or 1)
    from joblib import cpu_count  # it knows a container's limit

    return max(1, cpu_count() + 1 + int(n_jobs))


def progress(items: Iterable[Item], label: str | None, total: int | None = None) -> Iterator[Item]:
    """Iterate, with a bar on standard error if that is a terminal and the work takes a second."""
    if not label:  # even a hidden bar costs as much as a small kernel
        return iter(items)
    from tqdm import tqdm

    return iter(tqdm(items, desc=label, total=total, disable=None, delay=1, leave=False))


def thread_stream(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> Iterator[Result]:
    """As :func:`thread_map`, for large items: only one for each thread is taken in advance."""
    if (threads := min(thread_count(n_jobs), MOST_IN_ADVANCE)) == 1:
        yield from map(function, items)
        return
    waiting = deque[Future[Result]]()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(copy_context().run, function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def ahead(items: Iterable[Item], n_jobs: int | None) -> Generator[Item]:
    """Iterate, while a second thread, if one is allowed, makes the next item."""
    if thread_count(n_jobs) == 1:
        yield from items
        return
    context, rest = copy_context(), iter(items)

    def one_more() -> list[Item]:
        return context.run(lambda: [*islice(rest, 1)])

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(one_more)
        while made := coming.result():
            coming = pool.submit(one_more)
            yield made.pop()


@contextmanager
def meanwhile(work: Callable[[], Result], n_jobs: int | None) -> Iterator[Callable[[], Result]]:
    """Yield a function that gives the result of ``work``, which a second thread starts on now."""
    if thread_count(n_jobs) == 1:
        yield work
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(copy_context().run, work).result


def thread_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    n_jobs: int | None,
    label: str | None = None,
) -> list[Result]:
    """Apply ``function`` to every item, in order; a ``label`` turns the progress bar on."""
    tasks = list(items)
    threads = min(thread_count(n_jobs), len(tasks))
    if threads <= 1:
        return list(progress(map(function, tasks), label, len(tasks)))
    # The threads get the caller's context, which says whether messages should name flags.
    context = copy_context()
    with ThreadPoolExecutor(threads) as pool:
        results = pool.map(lambda task: context.copy().run(function, task), tasks)
        return list(progress(results, label, len(tasks)))
