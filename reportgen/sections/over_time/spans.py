"""Some of the periods, in words."""

from collections.abc import Sequence

from reportgen import wording as w


def span(periods: Sequence[str], every: Sequence[str], beside: Sequence[str] = ()) -> str:
    """Such as: in 2026-03; from 2026-09 to 2026-12. `beside` are those that the sentence has named."""
    first = every.index(periods[0])
    if len(periods) > 2 and list(periods) == every[first : first + len(periods)]:
        return f"from {periods[0]} to {periods[-1]}"
    if len(periods) > 2 and len(periods) + len(beside) == len(every):
        return "in the other periods"
    return f"in {w.joined(periods)}"
