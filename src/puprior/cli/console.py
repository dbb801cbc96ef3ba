"""What the commands print: results on standard output, and all else on standard error."""

import io
import json
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from puprior import __version__
from puprior.base.errors import IN_COMMAND, NO_ROOM, EstimateWarning, InputError
from puprior.base.files import clean_up_when_terminated
from puprior.base.startup import collect_garbage_seldom
from puprior.report.wording import indented_table

FORMAT_VERSION = 1
"""Of the JSON output. Keys may be added within a version, but none changes its meaning."""


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Turns warnings and exceptions into plain lines, and keeps the warnings in ``context.obj``."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use, not of the alphabet

    def invoke(self, ctx: click.Context) -> Any:
        ctx.obj = []
        collect_garbage_seldom()
        # The work has threads of its own. BLAS's would only spin, for a second of CPU time.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if threading.current_thread() is threading.main_thread():
            ctx.with_resource(clean_up_when_terminated())
        if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
            # Without a buffer, Python overlooks a write that a full disk has cut short.
            sys.stdout = open(sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
        ctx.call_on_close(partial(IN_COMMAND.reset, IN_COMMAND.set(True)))
        with warnings.catch_warnings():
            warnings.simplefilter("always", EstimateWarning)
            warnings.showwarning = lambda message, *_: _show_once(str(message), ctx.obj)
            try:
                return super().invoke(ctx)
            except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
                raise
            except Exception as error:
                if ctx.meta.get("traceback"):
                    note(traceback.format_exc().rstrip())
                raise _explain(error) from error


def shown_warnings() -> list[str]:
    """The warnings that this run has printed so far."""
    return list(click.get_current_context().obj)


def note(message: str) -> None:
    """The work goes on even if nobody reads the notes any more."""
    with suppress(BrokenPipeError):
        click.echo(message, err=True)


def to_json(content: dict[str, Any]) -> str:
    versions = {"format_version": FORMAT_VERSION, "puprior_version": __version__}
    return json.dumps(versions | content, indent=2, allow_nan=False)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    click.echo(indented_table(rows))


def _show_once(message: str, shown: list[str]) -> None:
    if message not in shown:
        shown.append(message)
        note(f"Warning: {message}")


def _explain(error: Exception) -> click.ClickException:
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return click.ClickException(f"{error}\nMake room, and run the command again.")
    if isinstance(error, InputError | OSError):
        return BadInput(str(error))
    if isinstance(error, MemoryError):
        return click.ClickException("Out of memory. Use a sample of the rows, or fewer columns.")
    place = traceback.extract_tb(error.__traceback__)[-1]
    return click.ClickException(
        f"This is a fault in puprior {__version__}, not in your input; please report it: "
        f"{error!r} in {Path(place.filename).name}, line {place.lineno}. "
        "--traceback shows more."
    )
