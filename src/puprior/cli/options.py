"""Options that several commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
TABLE = click.Path(exists=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def finite(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"{value} is not a finite number.")
    return value


def _not_zero(context: click.Context, option: click.Parameter, value: int) -> int:
    if not value:
        raise click.BadParameter("Pass a number of threads, or -1 for every core.")
    return value


rows = _together(
    click.argument("data", type=TABLE, required=False),
    click.option("--label", metavar="COL", help="The column that marks the known positives."),
    click.option(
        "--positive",
        metavar="VALUE",
        multiple=True,
        help="Their value in that column, if it is not obvious. Repeatable.",
    ),
    click.option(
        "--positives", type=TABLE, help="Instead of DATA: the known positives, or their IDs."
    ),
    click.option("--unlabeled", type=TABLE, help="With --positives: a file of unlabeled rows."),
    click.option("--id", metavar="COL", help="The column that names each row, or its group."),
    click.option(
        "--group",
        metavar="COL",
        help="Rows that share this value belong together: a customer, say.",
    ),
    click.option(
        "--bias",
        metavar="COL|auto",
        multiple=True,
        help="A column that being labeled depends on; repeatable. Or auto, to search for it.",
    ),
    click.option(
        "--random-labels",
        is_flag=True,
        help="Vouch that the known positives are a random sample of all, for narrower ranges.",
    ),
)

columns = _together(
    click.option("--drop", metavar="COL", multiple=True, help="A column to leave out. Repeatable."),
    click.option("--text", metavar="COL", multiple=True, help="A column of free text. Repeatable."),
    click.option(
        "--category",
        metavar="COL",
        multiple=True,
        help="A column of codes, not amounts. Repeatable.",
    ),
    click.option(
        "--checked",
        metavar="COL",
        help="The outcomes of unlabeled rows that someone has looked at: 1, 0, or empty.",
    ),
)

forms = _together(
    click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        help="The decimal mark, if numbers such as 1,234 leave it open.",
    ),
    click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        help="The order in dates, if those such as 01/02/2024 leave it open.",
    ),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250."),
    click.option("--sheet", metavar="NAME", help="The sheet of an xlsx file that has several."),
    click.option("--no-header", is_flag=True, help="The first row is data; columns are 1, 2, ..."),
)

prior = click.option(
    "--prior",
    type=SHARE,
    callback=finite,
    metavar="SHARE",
    help="The share of positives among the unlabeled rows. Estimated if not given.",
)

level = click.option(
    "--level",
    type=SHARE,
    callback=finite,
    default=0.9,
    metavar="SHARE",
    show_default=True,
    help="Coverage of intervals and bounds.",
)

score = click.option(
    "--score", metavar="COL", help="Use this out-of-sample score, not the other columns."
)

seed = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    show_default=True,
    help="The same seed gives the same result.",
)

audit = click.option(
    "--audit", type=TABLE, help="A filled sheet, or a folder of them such as a review's."
)

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

traceback = click.option(
    "--traceback",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, on: on and context.meta.update(traceback=True),
    help="Show where in the code an error arose.",
)

running = _together(
    click.option(
        "--jobs",
        type=int,
        default=-1,
        metavar="N",
        help="Threads to use; every core if not given. The result does not depend on it.",
        callback=_not_zero,
    ),
    traceback,
)


weight = click.option(
    "--weight", metavar="COL", help="How many rows each stands for, as in a survey."
)
