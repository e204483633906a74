"""Arrow's own files: Feather, and the streams in which Hugging Face keeps its data sets."""

from collections.abc import Collection, Sequence

import pyarrow as pa

from .base import Source, Style, Values, nested_types, saved_index
from .stored import Stored


class Feather(Source):
    style = Style(typed=True)

    def __init__(self, file: Stored, name: str) -> None:
        self.name, self._file = name, file
        self._open = pa.ipc.open_file if file.first(6) == b"ARROW1" else pa.ipc.open_stream
        with file.arrow() as stream:
            schema = self._open(stream).schema
        self.header, self.nested, self.index_columns = schema.names, nested_types(schema), saved_index(schema)

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        ordered = sorted(positions)
        with self._file.arrow() as stream:
            table = self._open(stream, options=pa.ipc.IpcReadOptions(included_fields=ordered)).read_all()
        table.validate(full=True)  # the buffers are used as they are, so a damaged one could crash the run
        columns = dict(zip(ordered, table.columns))
        return [columns[position] for position in positions]
