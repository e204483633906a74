"""The site's folder. Its manifest says which files a build wrote, and no other is ever changed."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.outputs import remove_all, write_all

from . import addresses
from .manifest import GENERATOR, NAME, Manifest


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._real = path, _real(path)
        if os.path.lexists(path) and not os.path.isdir(path):
            raise ReportgenError(f"{path}: this is not a folder. Give -o a folder for the site.")
        self.manifest = _read_manifest(path / NAME) if os.path.lexists(path / NAME) else Manifest()
        self._written = {self._real / address: address for address, _ in sorted(self.manifest.files)}

    def address_of(self, path: Path) -> str | None:
        """None for a file that no build of this site wrote."""
        return self._written.get(_real(path))

    def holds(self, path: Path) -> bool:
        return _real(path).is_relative_to(self._real)

    def reports(self) -> dict[Path, str]:
        """The files that may be published reports, with their addresses."""
        return {
            self.path / address: address
            for real, address in self._written.items()
            if address.startswith(addresses.REPORTS) and _real(real) == real and real.is_file()
        }

    def pages_among(self, given: Iterable[Path]) -> Iterator[Path]:
        """The named files, and the pages in the named folders. This site is searched only if it is named."""
        for path in given:
            if not os.path.isdir(path):
                yield path
                continue
            for parent, folders, names in os.walk(path, onerror=_refuse_unreadable):
                real = _real(Path(parent))
                folders[:] = sorted(f for f in folders if f[0] != "." and real / f != self._real)
                for name in sorted(names):
                    if name.lower().endswith((".html", ".htm")) and name[0] != ".":
                        yield Path(parent, name)

    def publish(self, contents: Mapping[str, bytes], manifest: Manifest) -> None:
        """Write `contents` by address, and remove what is neither among them nor in the new manifest."""
        written, changed, files = self.manifest.files, {}, set(manifest.files)
        for address, content in contents.items():
            digest, present = hashlib.sha256(content).hexdigest(), self._sha256(address)
            if present != digest:
                if present is not None and (address, present) not in written:
                    raise _in_the_way(self.path / address)
                changed[self.path / address] = content
            files.add((address, digest))
        staying = {address for address, _ in files}
        stale = [old for old, digest in sorted(written) if old not in staying and self._sha256(old) == digest]
        manifest = replace(manifest, files=files)
        # Until the end the manifest covers both builds, so that one that is killed can be run again.
        write_all({self.path / NAME: (self.manifest | manifest).text(), **changed})
        remove_all(self.path / address for address in stale)
        write_all({self.path / NAME: manifest.text()})

    def _sha256(self, address: str) -> str | None:
        """None where there is nothing. What is no plain file of this folder matches no digest."""
        path = self.path / address
        if _real(path) != self._real / address:  # a link, or behind one
            return "link"
        if not os.path.lexists(path):
            return None
        try:
            return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "no file"
        except OSError:
            return "unreadable"


def is_site_page(path: Path) -> bool:
    """Whether this is the index of any site, or another of the pages that lead to its reports."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:  # an unreadable page is reported when it is read
            return f'<meta name="generator" content="{GENERATOR} '.encode() in file.read(2000)
    return False


def _read_manifest(path: Path) -> Manifest:
    if path.is_symlink() or not path.is_file():
        raise _in_the_way(path)
    try:
        return Manifest.parse(path.read_bytes())
    except (OSError, ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _in_the_way(path) from None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _in_the_way(path: Path) -> ReportgenError:
    return ReportgenError(
        f"{path}: `reportgen site` did not write this, or it has been changed or linked elsewhere since, so "
        "it is not overwritten. Move it away, or choose another folder."
    )


def _refuse_unreadable(error: OSError) -> None:
    raise ReportgenError(f"{error.filename}: cannot be read ({error.strerror}).")
