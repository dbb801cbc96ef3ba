"""Running a method so that its crash, or its time limit, costs one result and not the job."""

import multiprocessing
import traceback
from collections.abc import Callable
from typing import TypeVar

from puprior.base.errors import NotApplicable

Result = TypeVar("Result")


class Failed(Exception):
    """The work raised, died or ran out of time."""


def isolated(work: Callable[[], Result], time_limit: float) -> Result:
    """Return ``work()`` from a forked process, which can be stopped even inside compiled code.

    NotApplicable passes through; any other ending raises :class:`Failed` with the reason.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def report() -> None:
        try:
            sender.send(work())
        except NotApplicable as error:
            sender.send(error)
        except Exception as error:
            traceback.print_exc()
            sender.send(Failed(f"{type(error).__name__}: {error}"))

    child = context.Process(target=report, daemon=True)
    child.start()
    sender.close()
    try:
        if not receiver.poll(time_limit):
            raise Failed(f"Passed the time limit of {time_limit:g} s.")
        outcome = receiver.recv()
    except EOFError:
        child.join()
        raise Failed(f"The process died with exit code {child.exitcode}.") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
