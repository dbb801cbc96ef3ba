"""Blocks of repeats: the unit of work of one job."""

from collections.abc import Sequence


def block_names(repeats: int, sizes: Sequence[int]) -> list[str]:
    """Names like "5-9" of the blocks that cover ``repeats``; the last size is repeated.

    The last block is not cut short, so asking for more repeats never changes a finished block.
    """
    names: list[str] = []
    first = 0
    while first < repeats:
        size = sizes[min(len(names), len(sizes) - 1)]
        names.append(f"{first}-{first + size - 1}")
        first += size
    return names


def block_repeats(name: str) -> range:
    first, last = map(int, name.split("-"))
    return range(first, last + 1)
