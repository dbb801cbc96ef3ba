"""Seeds that depend on what is computed, and never on when or where."""

from hashlib import blake2b


def derive_seed(seed: int, *names: object) -> int:
    """An independent seed below 2**32 for the work called ``names``."""
    key = "\0".join(map(str, (seed, *names)))
    return int.from_bytes(blake2b(key.encode(), digest_size=4).digest(), "little")
