"""A config's lines, in YAML that means what was typed."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import yaml

from reportgen.config.yaml_text import UNDECIDED

_PLAIN = re.compile(r"[A-Za-z_./][\w./-]*( [\w./-]+)*|0|-?[1-9][0-9]*", re.ASCII)
_SPECIAL = re.compile(rf"null|true|false|yes|no|on|off|\.inf|\.nan|\.[0-9].*|\.+|{UNDECIDED}", re.IGNORECASE)
NONE = {"null": "there is none"}  # an answer


class Line(NamedTuple):
    text: str
    comment: str = ""
    open: bool = False  # the user has yet to answer it

    def __str__(self) -> str:
        return f"{self.text}  # {self.comment}" if self.comment else self.text


def ask(key: str, question: str, candidates: Mapping[str, str]) -> Line:
    """`candidates` maps each answer, as YAML, to what tells it from the others."""
    answers = (f"{answer} ({sign})" if sign else answer for answer, sign in candidates.items())
    return Line(f"{key}: {UNDECIDED}", f"{question}: {some(answers, ' | ')}", open=True)


def offer(key: str, value: str, gain: str) -> Line:
    """A line to uncomment. It may add to the page, but never changes a figure."""
    return Line(f"# {key}: {value}", gain)


def under(key: str, lines: Iterable[Line]) -> list[Line]:
    return [Line(f"{key}:"), *indented(lines)]


def indented(lines: Iterable[Line]) -> list[Line]:
    return [line._replace(text=f"  {line.text}") for line in lines]


def scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _SPECIAL.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).strip()


def sequence(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, texts))}]"


def some(texts: Iterable[str], separator: str = ", ", most: int = 20) -> str:
    shown = list(texts)
    return separator.join(shown if len(shown) <= most else [*shown[:most], f"{len(shown) - most:,} more"])
