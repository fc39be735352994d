"""Points as people round and read them."""

from decimal import ROUND_HALF_UP, Decimal

LARGEST = 1_000_000
MOST_DECIMALS = 4


def half_up(value: float, decimals: int) -> float:
    """2.675 gives 2.68, though the nearest float is a little under 2.675."""
    exact = Decimal(f"{value:.{decimals + 7}f}")
    return float(f"{exact.scaleb(decimals).to_integral_value(ROUND_HALF_UP)}e-{decimals}") + 0.0


def plain(value: float | None) -> str:
    """With no trailing zeros, and always with a decimal point."""
    if value is None:
        return "–"
    return f"{round(value, MOST_DECIMALS) + 0.0:.{MOST_DECIMALS}f}".rstrip("0").rstrip(".")


def as_typed(value: float) -> str:
    return f"{value:.15g}"
