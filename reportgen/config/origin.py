"""Where a config came from, for relative paths, provenance and messages."""

from dataclasses import dataclass, field
from pathlib import Path

Location = tuple[str | int, ...]
Mistake = tuple[Location, str]


@dataclass(frozen=True)
class Origin:
    file: Path | None = None
    sha256: str | None = None
    lines: dict[Location, int] = field(default_factory=dict)
    overridden: list[Location] = field(default_factory=list)  # by --set

    def line(self, location: Location) -> int:
        """The line of a key, or of the nearest one around it; 0 if there is none."""
        return next(filter(None, (self.lines.get(location[:n]) for n in range(len(location), 0, -1))), 0)

    def where(self, *location: str | int) -> str:
        keys, line = dotted(location), self.line(location)
        # A key that the file lacks may have been made on the way to one that is set.
        made = location and location not in self.lines
        if any(
            location[: len(at)] == at or (made and at[: len(location)] == location) for at in self.overridden
        ):
            keys, line = f"--set {keys}", 0
        return ", ".join(filter(None, [str(self.file or "config"), f"line {line}" if line else "", keys]))


def dotted(location: Location) -> str:
    """Such as models[0].score."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
