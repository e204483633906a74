"""The reports that share a title, in order, and how each one's data differ from the last one's."""

from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import combinations, pairwise

from . import addresses
from .order import Place, in_order, natural
from .reading import Entry, Rows

_LONGEST_TICK = 12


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
    IDS = (
        "Same labels, other ids",
        "the model is measured on other rows, though their labels match, so figures may move by that alone",
    )
    WEIGHTS = (
        "Same labels, other weights",
        "the rows count differently, so figures may move by that alone",
    )
    FILE = (
        "Other file, same labels",
        "the true labels match row for row, as with new predictions for old rows",
    )

    def __init__(self, brief: str, meaning: str) -> None:
        self.brief, self.meaning = brief, meaning


class History:
    def __init__(self, places: Iterable[Place]) -> None:
        self._places = in_order(places)
        self.entries = [place.entry for place in self._places]  # oldest first
        self.latest = self.entries[-1]
        self.title = self.latest.title or f"Untitled: {self.latest.subject}"
        self.address = addresses.of_title(self.title) if self.latest.title else None
        self.anchor = addresses.anchor(self.latest.title or self.latest.address)
        self.changes = [None, *(_change(a.rows, b.rows) for a, b in pairwise(self.entries))]
        self.kinds = [kind for kind in Change if kind in self.changes]
        self.several = any(len(entry.models) > 1 for entry in self.entries)
        self.headlines = list(dict.fromkeys(name for entry in self.entries[::-1] for name in entry.headlines))
        self.levels = sorted({entry.level for entry in self.entries})
        self.axis, self.ticks = self._ticks()
        self.unsure = self._unsure()
        self.rivals = self._rivals()

    @property
    def partly_dated(self) -> bool:
        """Whether some reports' dates play no part in the order."""
        places = self._places
        return any(place.entry.date for place in places) and not all(place.moment for place in places)

    @property
    def may_fail(self) -> bool:
        """Whether the report that is listed as the latest would hide a failed gate of one that may be."""
        return not self.latest.failed and any(rival.failed for rival in self.rivals)

    def continues(self, position: int) -> bool:
        """Whether this report follows the one before it, and their figures are on the same footing."""
        before, after = self._places[position - 1], self._places[position]
        follows = before.precedes(after) or before.build < after.build
        return follows and self.changes[position] in (None, Change.FILE)

    def _unsure(self) -> bool:
        """Whether the cards leave the order open, or contradict it."""
        settled = all(a.precedes(b) for a, b in pairwise(self._places))
        return not settled or any(b.precedes(a) for a, b in combinations(self._places, 2))

    def _rivals(self) -> list[Entry]:
        """The other reports that may be the latest: nothing puts them before the one that is listed so."""
        *others, last = self._places
        return [other.entry for other in others if not other.precedes(last) and other.build >= last.build]

    def _ticks(self) -> tuple[str, list[str]]:
        """What tells the reports apart and is short enough for an axis."""
        for key in ("version", "date"):
            texts = [getattr(entry, key) for entry in self.entries]
            if len(set(texts)) == len(texts) and all(
                t.isascii() and 0 < len(t) <= _LONGEST_TICK for t in texts
            ):
                return key, texts
        return "number", [str(number + 1) for number in range(len(self.entries))]


def histories(entries: Iterable[Entry], builds: Mapping[str, int]) -> list[History]:
    """In the order of their titles, and then each untitled report by itself. `builds` are by address."""
    grouped: dict[tuple[str, str], list[Place]] = {}
    for entry in entries:
        key = entry.title, "" if entry.title else entry.address
        grouped.setdefault(key, []).append(Place(entry, builds.get(entry.address, 0)))
    found = map(History, grouped.values())
    return sorted(found, key=lambda each: (not each.address, natural(each.title), each.title, each.anchor))


def _change(before: Rows, after: Rows) -> Change | None:
    if before.labels != after.labels:
        return Change.ROWS if before.file == after.file else Change.LABELS
    if before.file != after.file and _known_to_differ(before.ids, after.ids):
        return Change.IDS
    if (
        before.weighted != after.weighted
        or before.class_shares != after.class_shares
        or _known_to_differ(before.weights, after.weights)
    ):
        return Change.WEIGHTS
    return None if before.file == after.file else Change.FILE


def _known_to_differ(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other
