"""Numbers as a reader would say them, including those too large or small for a float."""

import math


def from_log(log_value: float) -> str:
    """exp(log_value), to two or three digits."""
    if log_value > -700:
        return f"{math.exp(log_value):.3g}"
    power, fraction = divmod(log_value / math.log(10), 1)
    return f"{10**fraction:.2g}e{power:.0f}"


def round_from_log10(log10_round: float) -> str:
    if log10_round < 6:
        return f"{round(10**log10_round, 1 - int(max(1, log10_round))):,.0f}"
    if log10_round < 1e6:
        return f"10^{round(log10_round, min(0, 1 - int(math.log10(log10_round)))):.0f}"
    return f"10^(10^{math.log10(min(log10_round, 1e308)):.0f})"
