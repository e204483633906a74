"""Which files of a folder or a glob are parts of the table. A folder is read as the glob of all it holds."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PurePath

from reportgen.errors import ReportgenError, listed

from .formats.kinds import is_litter, stem

_WILDCARD = re.compile(r"[*?[]")
# Tables whose log says which of their files count, by the mark that their top folder holds.
_MANAGED = {
    "_delta_log": "a Delta table",
    "metadata/*.metadata.json": "an Iceberg table",
    ".hoodie": "a Hudi table",
    "_spark_metadata": "the output of a Spark stream",
}


def root(start: Path, written: str) -> Path:
    """The folder that is named, or the one in which a glob's wildcards begin."""
    path = PurePath(os.path.expanduser(written))
    if os.path.isdir(start / path):
        return start / path
    return start.joinpath(*takewhile(lambda name: not _WILDCARD.search(name), path.parts))


def find(start: Path, written: str) -> list[Path]:
    """The part files, in order of name. `start` is the folder that paths start from."""
    top, pattern = root(start, written), os.path.expanduser(written)
    if os.path.isdir(start / pattern):
        matches = list(top.glob("*"))
    else:
        matches = [start / name for name in glob.glob(pattern, root_dir=start, recursive=True)]
    spelt_out = set(PurePath(pattern).parts)
    matches = [
        path
        for path in matches
        if not any(is_litter(name) and name not in spelt_out for name in path.relative_to(top).parts)
    ]
    entries = set(_with_partitions(matches))
    parts = sorted(path for path in entries if path.is_file())
    folders = sorted(path for path in entries if path.is_dir())
    _refuse_managed([*folders, *{part.parent for part in parts}])
    _refuse_unread(folders, entries)
    _refuse_copies(parts)
    return [part for part in parts if part.stat().st_size] or parts


def _inside(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not is_litter(path.name)]


def _with_partitions(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, and what is in those that are partition folders, such as region=north."""
    for path in paths:
        yield path
        if "=" in path.name:
            yield from _with_partitions(_inside(path))


def _refuse_managed(folders: list[Path]) -> None:
    resolved = {folder.resolve() for folder in folders}
    for folder in sorted(resolved.union(*(folder.parents for folder in resolved))):
        for mark, kind in _MANAGED.items():
            if glob.glob(mark, root_dir=folder):
                raise ReportgenError(
                    f"{folder}: this is {kind}, whose folder also keeps rows that were deleted or never "
                    "committed. Export the table as Parquet."
                )


def _refuse_unread(folders: list[Path], entries: set[Path]) -> None:
    """A subfolder may hold more rows or an old copy, and only the user knows which."""
    for folder in folders:
        inside = _inside(folder)
        if inside and entries.isdisjoint(inside):
            with_it, without = (folder.parent / pattern for pattern in ("**/*.csv", "*.csv"))
            raise ReportgenError(
                f"{folder}: this subfolder may or may not be part of the table. Say which with a glob, such "
                f"as {with_it} to read it or {without} to leave it out."
            )


def _refuse_copies(parts: list[Path]) -> None:
    first: dict[Path, Path] = {}
    for part in parts:
        other = first.setdefault(part.parent / stem(part.name), part)
        if other != part:
            raise ReportgenError(
                f"{part.parent}: {listed([other.name, part.name])} look like one part in two formats. Delete "
                "one, or name the parts with a glob that matches one format."
            )
