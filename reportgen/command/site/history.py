"""The reports that share a title, in order, and how each one's data differ from the last one's."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from enum import Enum
from itertools import pairwise

from .reading import Entry, slug

_DATES = "%Y-%m-%d|%Y/%m/%d|%Y-%m|%Y|%d.%m.%Y|%d %B %Y|%d %b %Y|%B %d, %Y|%b %d, %Y|%B %Y|%b %Y".split("|")
_BEFORE_RELEASE = ("dev", "alpha", "beta", "pre", "rc")
_LONGEST_TICK = 12

Natural = list[tuple[int, int, str]]


class Change(Enum):
    """In brief, and what it means for a reader."""

    LABELS = (
        "Other file, other labels",
        "the model is measured on other rows, so figures may move by that alone",
    )
    ROWS = (
        "Same file, other labels",
        "the split, the target, the classes or the dropped rows changed, so figures may move by that alone",
    )
    FILE = (
        "Other file, same labels",
        "the true labels match row for row, as with new predictions for old rows",
    )

    def __init__(self, brief: str, meaning: str) -> None:
        self.brief, self.meaning = brief, meaning


class History:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = sorted(entries, key=lambda entry: (_place(entry), entry.address))  # oldest first
        self.latest = self.entries[-1]
        self.title = self.latest.title
        self.anchor = slug(self.title, hashlib.sha256(self.title.encode(errors="replace")).hexdigest()[:8])
        self.changes = [None, *(_change(*pair) for pair in pairwise(self.entries))]
        self.kinds = [kind for kind in Change if kind in self.changes]
        self.headlines = list(dict.fromkeys(name for entry in self.entries[::-1] for name in entry.headlines))
        self.several = any(len(entry.models) > 1 for entry in self.entries)
        self.levels = sorted({entry.level for entry in self.entries})
        self.axis, self.ticks = self._ticks()

    @property
    def unsure(self) -> bool:
        """Whether the cards leave the order open."""
        dated = {_moment(entry.date) is not None for entry in self.entries}
        unread = any(entry.date and _moment(entry.date) is None for entry in self.entries)
        tied = any(_place(a) == _place(b) for a, b in pairwise(self.entries))
        return len(self.entries) > 1 and (len(dated) > 1 or unread or tied)

    def _ticks(self) -> tuple[str, list[str]]:
        """What tells the reports apart and is short enough for an axis."""
        for key in ("version", "date"):
            texts = [getattr(entry, key) for entry in self.entries]
            if len(set(texts)) == len(texts) and all(
                t.isascii() and 0 < len(t) <= _LONGEST_TICK for t in texts
            ):
                return key, texts
        return "number", [str(number + 1) for number in range(len(self.entries))]


def histories(entries: Iterable[Entry]) -> list[History]:
    """In the order of their titles. Identical reports count once."""
    by_title: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        by_title.setdefault(entry.title, {})[entry.address] = entry
    return [History(by_title[title].values()) for title in sorted(by_title, key=lambda t: (_natural(t), t))]


def _change(before: Entry, after: Entry) -> Change | None:
    same_file = before.data_sha256 == after.data_sha256
    if before.labels_sha256 != after.labels_sha256:
        return Change.ROWS if same_file else Change.LABELS
    return None if same_file else Change.FILE


def _place(entry: Entry) -> tuple[datetime, Natural]:
    """Reports without a date that can be read come first."""
    version = re.sub(r"(?i)^v\.? ?(?=\d)", "", entry.version)
    return _moment(entry.date) or datetime.min.replace(tzinfo=UTC), _natural(version)


def _moment(text: str) -> datetime | None:
    """03/04/2027 is not read, since it means two days."""
    for form in (None, *_DATES) if text else ():
        with suppress(ValueError):
            moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None


def _natural(text: str) -> Natural:
    """1.9, 1.10-rc1, 1.10, 1.10.1."""
    key: Natural = []
    for part in re.findall(r"[0-9]+|[^\W0-9_]+", text.casefold()):
        if part in _BEFORE_RELEASE and key:
            key.append((0, _BEFORE_RELEASE.index(part), ""))
        elif "0" <= part[0] <= "9":
            key.append((2, len(part.lstrip("0")), part.lstrip("0")))
        else:
            key.append((3, 0, part))
    return [*key, (1, 0, "")]
