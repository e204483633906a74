"""A text file as seekable UTF-8, whatever its compression and declared encoding."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from reportgen.errors import ReportgenError


class TextFile:
    def __init__(self, path: Path, name: str, encoding: str) -> None:
        self._path, self._name, self._encoding = path, name, encoding
        self._content: bytes | None = None  # None where the file on disk is plain UTF-8 already
        gzipped = path.suffix.lower() in (".gz", ".gzip")
        if gzipped or encoding != "utf-8":
            with path.open("rb") as file:
                raw = pa.input_stream(file, "gzip" if gzipped else None).read()
            self._content = raw if encoding == "utf-8" else self._decoded(raw).encode(errors="replace")
        self.size = path.stat().st_size if self._content is None else len(self._content)
        with self._bytes() as file:
            self.start = len(codecs.BOM_UTF8) * (file.read(3) == codecs.BOM_UTF8)

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(self._bytes(), "utf-8-sig", newline="") as text:
                yield text
        except UnicodeError:
            self._decoded(b"".join(self.chunks(0)))  # raises, with the line
            raise

    def arrow(self, start: int) -> pa.NativeFile:
        stream = pa.OSFile(bytes(self._path)) if self._content is None else pa.BufferReader(self._content)
        stream.seek(start)
        return stream

    def chunks(self, start: int) -> Iterator[bytes]:
        with self._bytes() as file:
            file.seek(start)
            while chunk := file.read(1 << 20):
                yield chunk

    def _bytes(self) -> io.BufferedReader | io.BytesIO:
        return self._path.open("rb") if self._content is None else io.BytesIO(self._content)

    def _decoded(self, raw: bytes) -> str:
        try:
            return raw.decode(self._encoding)
        except UnicodeError as error:
            line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.encoding_error(line) from None

    def encoding_error(self, line: int) -> ReportgenError:
        return ReportgenError(
            f"{self._name}, line {line}: this is not {self._encoding.upper()} text. Save it as UTF-8, or set "
            "dataset.encoding (cp1252 for Excel's plain CSV in western languages, utf-16 for its Unicode "
            "text). `reportgen init` takes it as --encoding."
        )
