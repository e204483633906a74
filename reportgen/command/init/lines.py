"""A config's lines, in YAML that means what was typed."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import yaml

from reportgen.config.yaml_text import UNDECIDED

_PLAIN = re.compile(r"[A-Za-z_./][\w./-]*( [\w./-]+)*|0|-?[1-9][0-9]*", re.ASCII)
_SPECIAL = re.compile(rf"null|true|false|yes|no|on|off|\.inf|\.nan|\.[0-9].*|\.+|{UNDECIDED}", re.IGNORECASE)
_MOST_CHOICES = 20


@dataclass(frozen=True)
class Line:
    key: str
    value: str = ""  # as YAML
    comment: str = ""
    depth: int = 0
    optional: bool = False  # written as a comment, for the user to take up

    @property
    def open(self) -> bool:
        return self.value == UNDECIDED

    def __str__(self) -> str:
        text = f"{'  ' * self.depth}{'# ' * self.optional}{self.key}: {self.value}".rstrip()
        return f"{text}  # {self.comment}" if self.comment else text


def scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _SPECIAL.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=math.inf).strip()


def sequence(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, texts))}]"


def choices(texts: Iterable[str]) -> str:
    shown = list(map(scalar, texts))
    more = f" | … ({len(shown) - _MOST_CHOICES:,} more)" * (len(shown) > _MOST_CHOICES)
    return " | ".join(shown[:_MOST_CHOICES]) + more


def undecided(key: str, what: str, options: Iterable[str]) -> Line:
    return Line(key, UNDECIDED, f"{what}: {choices(options)}")


def under(key: str, lines: Iterable[Line]) -> list[Line]:
    return [Line(key), *(replace(line, depth=line.depth + 1) for line in lines)]


def item(lines: list[Line]) -> list[Line]:
    """As an entry of a list."""
    first, *rest = lines
    return [replace(first, key=f"- {first.key}"), *(replace(line, depth=line.depth + 1) for line in rest)]
