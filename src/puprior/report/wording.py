"""Numbers as a reader would say them."""


def percent(share: float) -> str:
    """One decimal, or two significant digits where that would round a rare class away."""
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.01 else f"{share:.1%}"


def count(number: float) -> str:
    return f"{number:,.0f}"
