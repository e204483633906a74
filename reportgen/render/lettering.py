"""The fonts of a figure, and fitting text to them.

The page's figures use only the font that comes with matplotlib, so that they are the same on every machine.
A figure that stands alone has no HTML to carry its names, so it borrows from installed fonts.
"""

import logging
import re
from bisect import bisect
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from matplotlib import font_manager, ft2font
from matplotlib.textpath import text_to_path

BUNDLED = "DejaVu Sans"

_LONGEST = 1000  # characters that are measured


@dataclass(frozen=True)
class Lettering:
    families: tuple[str, ...] = (BUNDLED,)
    borrowed: frozenset[str] = frozenset()  # the characters that the further families draw

    def drawable(self, text: str, stand_in: str) -> str:
        """One line, with a stand-in where the fonts would draw empty boxes."""
        text = _line(text)
        if lacking := _not_bundled(text) - self.borrowed:
            letters = re.escape("".join(lacking))
            first, *others = re.split(f"[{letters}](?:[{letters} ]*[{letters}])?", text)
            return first + stand_in + "…".join(others)
        return text

    def width(self, text: str, size: float, weight: str = "normal") -> float:
        font = font_manager.FontProperties(family=list(self.families), size=size, weight=weight)
        lines = filter(None, text.splitlines())
        return max((text_to_path.get_text_width_height_descent(x, font, False)[0] for x in lines), default=0)

    def wrapped(self, text: str, room: float, size: float, most: int, weight: str = "normal") -> list[str]:
        """At most `most` lines. A longer text loses its middle, since names that begin alike end apart."""

        def fitting(words: str) -> int:
            """How many of the first characters fit on a line."""
            ends = range(1, len(words) + 1)
            return max(bisect(ends, room, key=lambda end: self.width(words[:end], size, weight)), 1)

        rest = shortened(text, _LONGEST)
        lines: list[str] = []
        while self.width(rest, size, weight) > room:
            end = fitting(rest)
            if len(lines) == most - 1:
                return [*lines, self._without_middle(rest, end, room, size, weight)]
            spaces = [at for at in range(1, end + 1) if rest[at : at + 1] == " "]
            # A number stays with the word that it counts.
            end = max((at for at in spaces if not rest[at - 1].isdigit()), default=max(spaces, default=end))
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return [*lines, rest]

    def _without_middle(self, text: str, length: int, room: float, size: float, weight: str) -> str:
        while length > 3 and self.width(shortened(text, length), size, weight) > room:
            length -= 1
        return shortened(text, length)


def lettering_for(texts: Iterable[str]) -> Lettering:
    """With the first installed fonts that have the characters which the bundled one lacks."""
    lacking = wanted = _not_bundled(_line("".join(texts)))
    families = [BUNDLED]
    for path in _installed() if lacking else ():
        font = ft2font.FT2Font(path)
        if found := {character for character in lacking if font.get_char_index(ord(character))}:
            logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)  # it may well have no bold
            font_manager.fontManager.addfont(path)
            families.append(font.family_name)
            lacking = lacking - found
        if not lacking:
            break
    return Lettering(tuple(families), frozenset(wanted - lacking))


def shortened(text: str, length: int) -> str:
    """Without its middle, if it is longer. A number is dropped whole, since a part of one would mislead."""
    if len(text) <= length:
        return text
    head, tail = length - length // 3 - 1, len(text) - length // 3
    for number in re.finditer(r"\d[\d,.]*\d", text):
        if len(number[0]) < length // 2:  # a longer one is an id
            head = number.start() if number.start() < head < number.end() else head
            tail = number.end() if number.start() < tail < number.end() else tail
    return f"{text[:head]}…{text[tail:]}"


def _line(text: str) -> str:
    return " ".join(text.replace("\u2068", "").replace("\u2069", "").split())


def _not_bundled(text: str) -> set[str]:
    return set() if text.isascii() else {c for c in text if ord(c) not in _bundled_glyphs()}


@cache
def _bundled_glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(BUNDLED)).get_charmap())


@cache
def _installed() -> list[str]:
    """The files of the machine's upright outline fonts, sans-serif first, and always in the same order."""
    ranked = []
    for path in font_manager.findSystemFonts():
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps
            font = font_manager.ttfFontProperty(ft2font.FT2Font(path))
            if font.name != BUNDLED and font.style == "normal":
                ranked.append((font.weight != 400, "Sans" not in font.name, font.name, path))
    return [path for *_, path in sorted(ranked)]
