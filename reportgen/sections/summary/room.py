"""How much of the first screen is left for findings, counted in lines of their text."""

import math

from reportgen.render.view import View
from reportgen.results import GateResult

from .verdict import verdict

_LINES = 28  # on a screen of 800 pixels, less the title, the byline, the note and the link to more
_LINE = 98  # characters, in a wide font
_TILES = 6  # side by side
_MOST = 4  # findings
_LONG_VERDICT = 240  # characters


def is_long(view: View, answer: str) -> bool:
    """Whether the verdict is set smaller."""
    return len(answer) > _LONG_VERDICT or len(view.models) > 3


def first_failures(view: View) -> list[GateResult]:
    """Those that the summary spells out."""
    return [gate for gate in view.results["gates"] if not gate["passed"]][:2]


def findings_that_fit(view: View, lengths: list[int]) -> int:
    """Of findings with these numbers of characters. The first always stands in the summary."""
    left = _LINES - _taken(view)
    for count, length in enumerate(lengths[:_MOST]):
        left -= _lines(length) + 0.4
        if left < 0:
            return max(count, 1)
    return _MOST


def _taken(view: View) -> float:
    answer, description = verdict(view), view.results["description"] or ""
    lines = 1.2 + (1.1 * _lines(len(answer)) if is_long(view, answer) else 1.3 * _lines(1.35 * len(answer)))
    lines += sum(_lines(len(line)) + 0.3 for line in description.splitlines())
    if view.results["gates"]:
        lines += 2.6 + sum(_lines(len(gate["rule"] + gate["text"])) for gate in first_failures(view))
    if not view.several:
        return lines + 7 * math.ceil(len(view.results["headline"]) / _TILES)
    return lines + 3.5 + sum(1 + 0.8 * math.ceil(len(model["name"]) / 56) for model in view.models)


def _lines(characters: float) -> int:
    return math.ceil(characters / _LINE)
