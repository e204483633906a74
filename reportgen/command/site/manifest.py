"""A site's record of what its builds wrote."""

import json
import re
from dataclasses import dataclass, field
from typing import Self

from . import addresses

NAME = "reportgen-site.json"
GENERATOR = "reportgen-site"

_SHA256 = re.compile("[0-9a-f]{64}")


@dataclass
class Manifest:
    files: set[tuple[str, str]] = field(default_factory=set)  # address and SHA-256
    duplicates: set[str] = field(default_factory=set)  # copies of reports whose originals lay in the site too
    redirects: dict[str, str] = field(default_factory=dict)  # from a replaced report to its replacement
    builds: dict[str, int] = field(default_factory=dict)  # for each report, the build that brought it

    @classmethod
    def parse(cls, text: bytes) -> Self:
        """Whatever is no address of a site is left out, so that a manifest has no say over other files."""
        stored, valid = json.loads(text), addresses.ANY.fullmatch
        if stored["generator"] != GENERATOR:
            raise ValueError("another program's file")
        return cls(
            {(at, digest) for at, digest in stored["files"] if valid(at) and _SHA256.fullmatch(digest)},
            set(filter(valid, stored["duplicates"])),
            {old: new for old, new in stored.get("redirects", {}).items() if valid(old) and valid(new)},
            {at: int(build) for at, build in stored.get("builds", {}).items()},
        )

    def text(self) -> str:
        content = {
            "generator": GENERATOR,
            "files": sorted(self.files),
            "duplicates": sorted(self.duplicates),
            "redirects": dict(sorted(self.redirects.items())),
            "builds": dict(sorted(self.builds.items())),
        }
        return json.dumps(content, indent=1) + "\n"

    def __or__(self, other: "Manifest") -> "Manifest":
        return Manifest(
            self.files | other.files,
            self.duplicates | other.duplicates,
            self.redirects | other.redirects,
            self.builds | other.builds,
        )
