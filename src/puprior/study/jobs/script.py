"""What every script of the workflow starts with."""

import logging
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, TypeAlias

from puprior.base.files import clean_up_when_terminated
from puprior.base.startup import collect_garbage_seldom

collect_garbage_seldom()

Job: TypeAlias = Any
"""Snakemake's description of a job: input, output, params, wildcards, threads, log."""


def run(main: Callable[[Job], None]) -> None:
    """Call ``main`` on the current job, with all that it prints going to the job's log."""
    job = sys.modules["__main__"].snakemake
    with (
        Path(job.log[0]).open("w", buffering=1, encoding="utf-8") as log,
        redirect_stdout(log),
        redirect_stderr(log),
        clean_up_when_terminated(),
    ):
        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("puprior").setLevel(logging.INFO)
        try:
            main(job)
        except Exception:
            traceback.print_exc()
            sys.exit(1)
