"""A file's bytes: on the disk, or unpacked in memory."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO

import pyarrow as pa

from reportgen.errors import ReportgenError, listed

from .kinds import COMPRESSIONS, ending, is_litter, not_a_table


@dataclass(frozen=True)
class Stored:
    path: Path
    ending: str  # the one that gives its format
    content: bytes | None = None  # None where the file on disk is read as it is

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.content is None else len(self.content)

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def arrow(self) -> pa.NativeFile:
        return pa.OSFile(bytes(self.path)) if self.content is None else pa.BufferReader(self.content)

    def first(self, count: int) -> bytes:
        with self.open() as file:
            return file.read(count)


def unpacked(path: Path, name: str) -> Stored:
    file = Stored(path, ending(path.name))
    compression = COMPRESSIONS.get(file.ending)
    if compression is None:
        return file
    if file.first(4) == b"PAR1":  # in a name such as d.parquet.gzip, the ending only says how its pages are
        return Stored(path, ending(path.stem))
    if compression == "snappy":
        raise not_a_table(name, "a snappy stream")
    with unpacking():
        if compression == "zip":
            return _only_member(path, name)
        with lzma.open(path) if compression == "xz" else pa.input_stream(file.arrow(), compression) as stream:
            return Stored(path, ending(path.stem), stream.read())


@contextmanager
def unpacking() -> Iterator[None]:
    """Gives one error for the many that mean an archive is damaged, locked or packed in an unknown way."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        raise OSError(str(error)) from None


def _only_member(path: Path, name: str) -> Stored:
    with zipfile.ZipFile(path) as archive:
        members = [
            member.filename
            for member in archive.infolist()
            if not member.is_dir() and not any(map(is_litter, PurePath(member.filename).parts))
        ]
        if len(members) != 1:
            holds = f"several files ({listed(members)})" if members else "no table"
            raise ReportgenError(f"{name}: this archive holds {holds}. Unpack it, and name the table.")
        return Stored(path, ending(members[0]) or ending(path.stem), archive.read(members[0]))
