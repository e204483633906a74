"""The order of one title's reports, as far as their cards tell it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from .reading import Entry

_DATES = "%Y-%m-%d|%Y/%m/%d|%Y-%m|%Y|%d.%m.%Y|%d %B %Y|%d %b %Y|%B %d, %Y|%b %d, %Y|%B %Y|%b %Y".split("|")
_BEFORE_RELEASE = ("dev", "alpha", "beta", "pre", "rc")
_COMMIT = re.compile(r"(?=.*[a-f])[0-9a-f]{6,}")

Natural = list[tuple[int, int, str]]


class Place:
    """What is known of when a report was made. `build` counts up to the build that first published it."""

    def __init__(self, entry: Entry, build: int) -> None:
        self.entry, self.build, self.moment = entry, build, _moment(entry.date)
        version = re.sub(r"^v(ersion)?\.? ?(?=\d)", "", entry.version.casefold())
        counted = re.search("[0-9]", version) and not _COMMIT.fullmatch(version)
        self.version = natural(version) if counted else []

    def precedes(self, other: "Place") -> bool:
        """Whether the cards say so: by their dates where both have one, and else by their versions."""
        if self.moment and other.moment and self.moment != other.moment:
            return self.moment < other.moment
        return bool(self.version) and self.version < other.version

    @property
    def tie_break(self) -> tuple[int, bool, Natural, str]:
        return self.build, self.moment is not None, natural(self.entry.version), self.entry.address


def in_order(places: Iterable[Place]) -> list[Place]:
    """Oldest first. Each report goes behind all that are known to precede it, and then by its tie-break."""
    ordered: list[Place] = []
    for place in sorted(places, key=_best_known_first):
        at = next((n for n in range(len(ordered), 0, -1) if ordered[n - 1].precedes(place)), 0)
        while at < len(ordered) and not place.precedes(ordered[at]):
            if place.tie_break < ordered[at].tie_break:
                break
            at += 1
        ordered.insert(at, place)
    return ordered


def natural(text: str) -> Natural:
    """A key that sorts 1.9, 1.10-rc1, 1.10, 1.10.1."""
    key: Natural = []
    for part in re.findall(r"[0-9]+|[^\W0-9_]+", text.casefold()):
        if part in _BEFORE_RELEASE and key:
            key.append((0, _BEFORE_RELEASE.index(part), ""))
        elif "0" <= part[0] <= "9":
            key.append((2, len(part.lstrip("0")), part.lstrip("0")))
        else:
            key.append((3, 0, part))
    return [*key, (1, 0, "")]


def _best_known_first(place: Place) -> tuple[object, ...]:
    return place.moment is None, place.moment, not place.version, place.version, place.tie_break


def _moment(text: str) -> datetime | None:
    """03/04/2027 is not read, since it means two days."""
    for form in (None, *_DATES) if text else ():
        with suppress(ValueError):
            moment = datetime.strptime(text, form) if form else datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
