"""Which reports a build publishes: what it is given, and what the site has unless that is replaced."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reportgen.errors import ReportgenError

from .folder import Folder, is_site_page
from .manifest import Manifest
from .reading import Entry, read_reports


class Edition:
    def __init__(self, folder: Folder, inputs: Sequence[Path], prune: bool) -> None:
        self._folder = folder
        pages = {path: folder.address_of(path) for path in folder.pages_among(inputs)}
        outside = [path for path, address in pages.items() if address is None and not is_site_page(path)]
        self._found = read_reports(outside, required=inputs)
        self.passed_over = [path for path in outside if path not in self._found and not folder.holds(path)]
        self.given = _without_outdated_copies(self._found)

        addresses = folder.reports()
        unmatched = read_reports(path for path, address in addresses.items() if address not in self.given)
        published = {addresses[path]: replace(e, address=addresses[path]) for path, e in unmatched.items()}
        # A named site counts as an input, but a copy whose original lay beside it goes when that goes.
        named = (set(pages.values()) - folder.manifest.duplicates) & published.keys()
        if not self._found and not named:
            raise ReportgenError(
                f"{', '.join(map(str, inputs))}: there is no report here. `reportgen run` writes them."
            )

        reruns = {e.version_address: at for at, e in sorted(self.given.items()) if e.version_address}
        self.kept: dict[str, Entry] = {}
        self.pruned: list[Entry] = []
        self.replaced: list[Entry] = []
        redirects = dict(folder.manifest.redirects)
        for address, entry in published.items():
            if entry.version_address and entry.version_address in reruns:
                self.replaced.append(entry)
                redirects[address] = reruns[entry.version_address]
            elif prune and address not in named:
                self.pruned.append(entry)
            else:
                self.kept[address] = entry
        self.entries = self.kept | self.given
        self.redirects = self._still_needed(redirects)

    def manifest(self) -> Manifest:
        """The next manifest, without the files that this build writes."""
        before, folder = self._folder.manifest, self._folder
        known = {address: 0 for address, _ in before.files if address not in before.redirects} | before.builds
        this_build = max(known.values(), default=0) + 1
        duplicates = {entry.address for path, entry in self._found.items() if _beside(path, entry, folder)}
        return Manifest(
            files={(address, digest) for address, digest in before.files if address in self.kept},
            duplicates=(before.duplicates | duplicates) & self.entries.keys(),
            redirects=self.redirects,
            builds={address: known.get(address, this_build) for address in self.entries},
        )

    def _still_needed(self, redirects: dict[str, str]) -> dict[str, str]:
        """Each leads straight to a report. One that led to a report just replaced follows it."""
        direct = {old: new if new in self.entries else redirects.get(new) for old, new in redirects.items()}
        return {
            old: new for old, new in direct.items() if new and new in self.entries and old not in self.entries
        }


def _without_outdated_copies(found: dict[Path, Entry]) -> dict[str, Entry]:
    """By address. Another site's copy gives way to a report of the same version that is no such copy."""
    originals = {entry.address: entry for path, entry in found.items() if not _is_copy(path, entry)}
    rerun = {entry.version_address for entry in originals.values()} - {None}
    return {e.address: e for e in found.values() if e.version_address not in rerun} | originals


def _is_copy(path: Path, entry: Entry) -> bool:
    return path.name == Path(entry.address).name


def _beside(path: Path, entry: Entry, folder: Folder) -> bool:
    """Whether this is an original that lies in the site's folder."""
    return folder.holds(path) and not _is_copy(path, entry)
