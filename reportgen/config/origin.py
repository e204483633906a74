"""Where a config came from, for relative paths, provenance and messages."""

from dataclasses import dataclass, field
from pathlib import Path

Location = tuple[str | int, ...]


@dataclass(frozen=True)
class Origin:
    file: Path | None = None
    sha256: str | None = None
    lines: dict[Location, int] = field(default_factory=dict)

    def line(self, location: Location) -> int:
        """The line of a key, or of the nearest one around it; 0 if there is none."""
        return next(filter(None, (self.lines.get(location[:n]) for n in range(len(location), 0, -1))), 0)

    def where(self, *location: str | int) -> str:
        keys = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
        line = self.line(location)
        return ", ".join(filter(None, [str(self.file or "config"), f"line {line}" if line else "", keys]))
