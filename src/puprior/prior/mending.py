"""Taking out of the features what follows the labeling, and not the class.

Each step adds a message to ``Data.mends``. The encoder is changed too, so a saved model leaves out
the same.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix, by_columns, dense
from puprior.base.errors import Doubt, advice
from puprior.base.sampling import capped_rows
from puprior.base.seeds import derive_seed
from puprior.data.causes import Block, Key
from puprior.data.columns.cells import quote, quote_all
from puprior.data.columns.kinds import Date, Text
from puprior.data.leaving_out import blanked, leave_out, without_blocks
from puprior.data.near_copies import has_near_copies
from puprior.data.object import Data
from puprior.prior.bias.blocks import find_blocks
from puprior.prior.doubts import stands_apart
from puprior.prior.registry import Corrects
from puprior.prior.settings import Settings

# Set by hand.
LATEST, LONGEST_DELAY = (0.03, 0.1), 730
"""A delay is sought among these shares of the latest rows, if they span so many days at most."""
DELAY_RATIO, DELAY_ERRORS = 2, 3
"""Those are labeled so many times less often than the rest, by so many standard errors."""
TOGETHER = 0.8
"""A word belongs to a phrase if this share of the rows that have either have both."""
MAX_ROUNDS = 8


def without_leaks(data: Data, seed: int) -> Data:
    """Leave out the columns in which the known positives stand apart from all unlabeled rows."""
    found = telltale_columns(data.X, data.labeled, seed).tolist()
    if not found:
        return data
    features, names = list[int](), list[Key]()
    for feature in found:
        column, span = data.source_of(feature)
        features += [feature] if isinstance(column, Text) else span
        names.append(column.name if column else feature)
    names, width = [*dict.fromkeys(names)], data.X.shape[1]
    sign = "most known positives have values there that next to no unlabeled row has"
    # If that holds for half of the columns, the sides differ in more than a record of the labeling.
    if 2 * len(names) >= (len(data.spans) or width):
        message = (
            f"Column {_named(names)} gives the label away: {sign}. Drop any column that "
            "records the labeling itself, such as an identifier or a date of confirmation."
        )
        return _saying(data, Doubt("leak", message, {"columns": names}))
    message = (
        f"Left out column {_named(names)}, which seems to record the labeling: {sign}. If it "
        "is a true sign of the class instead, hardly any unlabeled row is positive."
    )
    data = leave_out(data, np.array(features), "records the labeling")
    return _saying(data, Doubt("leak_left_out", message, {"columns": names}))


def is_a_rules_work(data: Data) -> bool:
    """Whether the labeled rows lie close together only in the columns by which they were picked."""
    # As for the groups themselves, the caller's seed plays no part.
    if not (blocks := find_blocks(data, 0)):
        return False
    rest = without_blocks(data, blocks)
    return not has_near_copies(rest.X, data.labeled, data.groups, np.random.default_rng(0))


def with_blocks(data: Data, settings: Settings) -> Data:
    """Mend the blocks that cannot be the class, and note the others in ``Data.blocks``."""
    # The caller's own model reads the table itself, and SAR-EM needs the causes as features.
    can_mend = settings.scorer is None and settings.method.corrects is not Corrects.ITSELF
    if settings.random_labels and not (can_mend and data.causes):
        return replace(data, blocks=())
    if can_mend and not settings.random_labels:
        data = _without_delays(data, settings.seed)
    named: list[Block] = []
    for _ in range(MAX_ROUNDS):
        blocks = find_blocks(data, settings.seed)
        for block in blocks if can_mend else ():
            if any(block.column in cause.columns for cause in data.causes):
                mended = _without_named(data, block)
                named.append(block._replace(features=np.zeros(0, int)))
            else:
                mended = data if settings.random_labels else _mended(data, block, settings.seed)
            if mended is not data:
                data = mended
                break
        else:
            return replace(data, blocks=named if settings.random_labels else [*named, *blocks])
    return replace(data, blocks=[*named, *find_blocks(data, settings.seed)])


def _without_delays(data: Data, seed: int) -> Data:
    """Leave out the position in time of each date whose latest rows are seldom labeled."""
    named = {name for cause in data.causes for name in cause.columns}
    dates = [column.name for column, _ in data.spans if isinstance(column, Date)]
    for name in [name for name in dates if name not in named]:
        span = next(span for column, span in data.spans if column.name == name)
        rows = capped_rows(data.labeled, np.random.default_rng(derive_seed(seed, "delay")))
        days, labeled = dense(data.X[rows][:, [span.start]]).ravel(), data.labeled[rows]
        days, labeled = days[~np.isnan(days)], labeled[~np.isnan(days)]
        for share in LATEST if 0 < labeled.sum() < len(labeled) else ():
            late = days >= np.quantile(days[~labeled], 1 - share)
            expected, seen = late[~labeled].mean() * labeled.sum(), late[labeled].sum()
            is_low = (
                DELAY_RATIO * seen <= expected and expected - seen > DELAY_ERRORS * expected**0.5
            )
            if is_low and np.ptp(days[late]) <= LONGEST_DELAY:
                data = _without_position(data, span, "the latest rows")
                break
    return data


def _mended(data: Data, block: Block, seed: int) -> Data:
    """``data`` itself, if the block may be the work of the class."""
    column, span = data.source_of(block.features[0])
    if isinstance(column, Date) and "day" in column.parts:
        days = dense(data.X[np.flatnonzero(block.rows)][:, [span.start]])
        if np.ptp(days) <= LONGEST_DELAY:
            return _without_position(data, span, f"rows with {block.phrase}")
    if isinstance(column, Text) and len(block.features) == len(span):
        return _equally_often_missing(data, block, seed)
    if isinstance(column, Text) and len(words := _phrase_around(data, block, span, seed)) > 1:
        shown = [column.words[at - span.start] for at in words]
        message = (
            f"Left out the words {quote_all(shown)} of {quote(column.name)}. They come together, "
            "and in next to no known positive, as a source's boilerplate does."
        )
        facts = {"columns": [column.name], "words": shown}
        return _saying(leave_out(data, words, "boilerplate"), Doubt("boilerplate", message, facts))
    return data


def _without_position(data: Data, span: range, where: str) -> Data:
    column, _ = data.source_of(span.start)
    assert isinstance(column, Date)
    positions = [
        at for at, part in zip(span, column.parts, strict=True) if part in ("day", "month")
    ]
    message = (
        f"Left out the position in time of {quote(column.name)}: {where} hold few known positives, "
        "as when labels come with a delay. If the class itself changes with time, pass "
        f"{advice('random_labels=True', '--random-labels')} or give the date as a number."
    )
    data = leave_out(data, np.array(positions), "follows the labeling")
    return _saying(data, Doubt("delay", message, {"columns": [column.name]}))


def _equally_often_missing(data: Data, block: Block, seed: int) -> Data:
    """Hide a text in so many known positives that its absence says nothing."""
    known, unlabeled = (block.rows[side].mean() for side in (data.labeled, ~data.labeled))
    filled = np.flatnonzero(data.labeled & ~block.rows)
    count = round(len(filled) * (unlabeled - known) / (1 - known))
    hidden = np.zeros(len(data.labeled), bool)
    hidden[np.random.default_rng(derive_seed(seed, "hidden")).permutation(filled)[:count]] = True
    X = blanked(data.X, hidden, np.isin(np.arange(data.X.shape[1]), block.features))
    message = (
        f"{unlabeled:.0%} of the unlabeled rows have {block.phrase}, but {known:.0%} of the known "
        f"positives. So that this does not pass for the class, it was hidden in {count:,} of those."
    )
    doubt = Doubt("missing_text", message, {"columns": [block.column], "count": count})
    return _saying(replace(data, X=X), doubt)


def _phrase_around(data: Data, block: Block, span: range, seed: int) -> Ints:
    """The words that occur in nearly the same rows as the block's."""
    rows = capped_rows(data.labeled, np.random.default_rng(derive_seed(seed, "phrase")))
    has = sparse.csr_matrix(data.X[rows][:, span.start : span.stop])
    both = has[block.rows[rows]].getnnz(axis=0)
    either = has.getnnz(axis=0) + block.rows[rows].sum() - both
    return span.start + np.flatnonzero(both >= TOGETHER * either)


def _without_named(data: Data, block: Block) -> Data:
    """The caller says that labeling follows this column, so the other columns judge its block."""
    causes = [cause for cause in data.causes if block.column not in cause.columns]
    return replace(leave_out(data, block.features, "decides the labeling"), causes=causes)


def _saying(data: Data, doubt: Doubt) -> Data:
    return replace(data, mends=(*data.mends, doubt))


def _named(columns: Iterable[Key]) -> str:
    shown = [*map(repr, columns)]
    more = f" (and {len(shown) - 3:,} more)" if len(shown) > 3 else ""
    return ", ".join(shown[:3]) + more


def telltale_columns(X: Matrix, labeled: Mask, seed: int) -> Ints:
    """Columns where the labeled rows stand apart: high, low, filled or missing."""
    rows = capped_rows(labeled, np.random.default_rng(seed))
    labeled, suspects = labeled[rows], np.arange(X.shape[1])
    if not isinstance(X, np.ndarray):
        X, rows = X[rows], np.arange(len(rows))
    if sparse.issparse(X):
        # A column that is mostly zero on both sides cannot qualify.
        filled = [X[side].getnnz(axis=0) >= side.sum() // 2 for side in (labeled, ~labeled)]
        suspects = np.flatnonzero(filled[0] | filled[1])
        X = dense(X[:, suspects])

    def tells(values: Floats) -> Mask:
        values = np.where(np.isnan(values), -np.inf, values)
        return stands_apart(values, labeled) | stands_apart(-values, labeled)

    return suspects[by_columns(tells, X, rows)]
