"""The site's folder. Its manifest says which files a build wrote, and no other is ever changed."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.outputs import write_all

from .reading import GENERATOR

INDEX, MANIFEST = "index.html", "reportgen-site.json"

_ADDRESS = re.compile(r"index\.html|reports/[a-z0-9-]+\.html")  # all that a manifest may speak for


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._real = path, _real(path)
        if os.path.lexists(path) and not os.path.isdir(path):
            raise ReportgenError(f"{path}: this is not a folder. Give -o a folder for the site.")
        self._written: set[tuple[str, str]] = set()  # address and SHA-256
        self._duplicates: set[str] = set()  # copies of reports that themselves lie in this folder
        if os.path.lexists(path / MANIFEST):
            self._read_manifest()

    def pages_among(self, given: Iterable[Path]) -> Iterator[Path]:
        """The named files, and the pages in the named folders.

        A site within a named folder is passed over. A site that is named itself keeps its reports, but for
        those whose originals lie in it too: there the original decides.
        """
        duplicates = {self._real / address for address in self._duplicates}
        for path in given:
            if not os.path.isdir(path):
                yield path
                continue
            for parent, folders, names in os.walk(path, onerror=_refuse_unreadable):
                real = _real(Path(parent))
                folders[:] = sorted(f for f in folders if f[0] != "." and real / f != self._real)
                for name in sorted(names):
                    page = name.lower().endswith((".html", ".htm")) and name[0] != "."
                    if page and real / name not in duplicates:
                        yield Path(parent, name)

    def publish(self, contents: Mapping[str, bytes], originals: Mapping[Path, str]) -> int:
        """Bring the folder up to date. Returns the number of stale files that were removed.

        `contents` are by address, and `originals` give the address of each input's copy.
        """
        changed, ours = {}, set()
        for address, content in contents.items():
            wanted = address, hashlib.sha256(content).hexdigest()
            present = address, self._sha256(address)
            if present != wanted:
                if present[1] is not None and present not in self._written:
                    raise _in_the_way(self.path / address)
                changed[self.path / address] = content
            if present != wanted or present in self._written:
                ours.add(wanted)
        stale = {old for old, digest in self._written if old not in contents and self._sha256(old) == digest}
        duplicates = {
            address
            for path, address in originals.items()
            if _real(path).is_relative_to(self._real) and _real(path) != self._real / address
        }
        # Until the end the manifest covers both builds, so that one that is killed can be run again.
        manifest = self.path / MANIFEST
        write_all({manifest: _manifest(ours | self._written, duplicates | self._duplicates), **changed})
        for address in stale:
            try:
                (self.path / address).unlink()
            except OSError as error:
                raise ReportgenError(f"{error.filename}: cannot be removed ({error.strerror}).") from None
        write_all({manifest: _manifest(ours, duplicates)})
        return len(stale)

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

    def _read_manifest(self) -> None:
        path = self.path / MANIFEST
        try:
            if path.is_symlink() or not path.is_file():
                raise _in_the_way(path)
            manifest = json.loads(path.read_bytes())
            if manifest["generator"] != GENERATOR:
                raise _in_the_way(path)
            self._written = {
                (address, digest)
                for address, digest in manifest["files"]
                if _ADDRESS.fullmatch(address) and re.fullmatch("[0-9a-f]{64}", digest)
            }
            self._duplicates = set(filter(_ADDRESS.fullmatch, manifest["duplicates"]))
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            raise _in_the_way(path) from None


def _manifest(files: set[tuple[str, str]], duplicates: set[str]) -> str:
    content = {"generator": GENERATOR, "files": sorted(files), "duplicates": sorted(duplicates)}
    return json.dumps(content, indent=1) + "\n"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _in_the_way(path: Path) -> ReportgenError:
    return ReportgenError(
        f"{path}: `reportgen site` did not write this, or it has been changed or linked elsewhere since, so "
        "it is not overwritten. Move it away, or choose another folder."
    )


def _refuse_unreadable(error: OSError) -> None:
    raise ReportgenError(f"{error.filename}: cannot be read ({error.strerror}).")
