"""A text file as seekable UTF-8, whatever its declared encoding."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TextIO

import pyarrow as pa

from reportgen.errors import ReportgenError

from .stored import Stored


class TextFile:
    def __init__(self, file: Stored, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        if encoding != "utf-8":
            file = replace(file, content=self._decoded(file.first(-1)).encode(errors="replace"))
        self._file, self.size = file, file.size
        self.start = len(codecs.BOM_UTF8) if file.first(3) == codecs.BOM_UTF8 else 0

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(self._file.open(), "utf-8-sig", newline="") as text:
                yield text
        except UnicodeError:
            self._decoded(b"".join(self.chunks(0)))  # raises, with the line
            raise

    def arrow(self, start: int) -> pa.NativeFile:
        stream = self._file.arrow()
        stream.seek(start)
        return stream

    def chunks(self, start: int) -> Iterator[bytes]:
        with self._file.open() as file:
            file.seek(start)
            while chunk := file.read(1 << 20):
                yield chunk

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
