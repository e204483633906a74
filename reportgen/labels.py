"""The one rule by which a value becomes a label, for files, DataFrames and the config alike."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

# (negative, positive): the only classes for which the positive one goes without saying.
IMPLIED_PAIRS = (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"))
PLACEHOLDER = "{class}"
# How tools write a missing number, in lower case.
ABSENT = frozenset(
    ["", *r"na n/a <na> nan null none ? . - \n #n/a #div/0! #value! #num! #ref! #name? #null!".split()]
)

_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u2060\ufeff]")
_WORDS = frozenset({"true", "false", "yes", "no"})
# 1, 1.0, 1,0 and 1.0e+00, but not 007, the code 1E5, or 1,000.
_NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]{0,29})(\.0*|,00?)?|[0-9]([.,][0-9]{1,30})?[eE]([+-][0-9]{1,2}|0))")
_DECIMAL = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-][0-9]+)?")


def tidy(value: object) -> str:
    """Trimmed and Unicode-normalised text, with single spaces and no invisible marks."""
    text = str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def canonical(value: object) -> str:
    """The label that a value stands for. An empty one is missing."""
    text = tidy(value)
    if text.lower() in _WORDS:
        return text.lower()
    if _NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return text


def folded(text: str) -> str:
    """What two spellings share when they differ only in letter case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def likeness(label: str) -> str:
    """What two spellings of one name share: they may differ in letter case, or by a full stop at the end."""
    return folded(label).removesuffix(".") or label


def as_number(label: str) -> float | None:
    return float(label.replace(",", ".")) if _DECIMAL.fullmatch(label) else None


def missing_marks(labels: Collection[str], declared: Collection[str] = ()) -> set[str]:
    """The labels that stand for an empty cell: NA and its like, where the rest are numbers or booleans."""
    marks = {label for label in labels if label.lower() in ABSENT}
    if not marks:
        return marks
    others = [label for label in labels if label not in marks]
    if others and all(label in ("true", "false") or as_number(label) is not None for label in others):
        classes = set(map(folded, declared))
        return {mark for mark in marks if folded(mark) not in classes}
    return set()


def in_order(labels: Iterable[str]) -> list[str]:
    """Numeric order if every label is a number, else alphabetical."""
    ordered = sorted(labels, key=lambda label: (folded(label), label))
    if all(as_number(label) is not None for label in ordered):
        ordered.sort(key=lambda label: as_number(label) or 0.0)
    return ordered


def implied_pair(labels: Collection[str]) -> tuple[str, str] | None:
    return next((pair for pair in IMPLIED_PAIRS if labels and set(labels) <= set(pair)), None)


def match(written: str, labels: Iterable[str]) -> str | None:
    """The class that a config value means: the same text, or the only one like it in another case."""
    alike = [label for label in labels if folded(label) == folded(written)]
    return written if written in alike else alike[0] if len(alike) == 1 else None
