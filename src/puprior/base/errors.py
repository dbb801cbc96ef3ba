"""What the library raises and warns with."""

import errno
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from os import PathLike
from typing import Any, NamedTuple

IN_COMMAND = ContextVar("in_command", default=False)
"""True while the ``puprior`` command runs, so that advice can name its flags."""
NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
"""What a full disk, a quota or a limit on a file's size gives."""


class InputError(ValueError):
    """The caller's data or settings cannot be used; the message says why and what to do."""


class NotApplicable(InputError):
    """A method cannot work on this kind of input; the message names one that can."""


class EstimateWarning(UserWarning):
    """There is an answer, and a reason to doubt it."""


class Doubt(NamedTuple):
    """A reason to distrust an answer. Programs read ``code`` and ``facts``, people ``message``."""

    code: str
    message: str
    facts: Mapping[str, Any] = {}


def advice(python: str, command: str) -> str:
    """The wording that fits the caller: arguments for a program, flags for the command."""
    return command if IN_COMMAND.get() else python


def use_method(name: str) -> str:
    return advice(f"method={name!r}", f"--method {name}")


def groups_flag() -> str:
    return advice("groups=", "--group")


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name outside ``choices``, with the closest one and the whole list."""
    valid = list(choices)
    close = get_close_matches(str(name), valid, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(
        f"Unknown {what} {name!r}.{hint} Valid choices: {', '.join(valid) or 'none'}."
    )


@contextmanager
def about(path: str | PathLike[str] | None) -> Iterator[None]:
    """Name the file, if there is one, in any error or warning about its content."""
    if path is None:
        yield
        return
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EstimateWarning)
            yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for warning in caught:
        warnings.warn(f"{path}: {warning.message}", warning.category, stacklevel=3)
