"""JSON Lines: one object on each line."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
from pyarrow import json as arrow_json

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import PLACEHOLDER, folded, tidy

from .base import Options, Source, Values, from_cells
from .stored import Stored
from .text import TextFile

_SAMPLE = 1000  # objects from which the keys are learnt; more while one that the config names is lacking
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


class JsonLines(Source):
    def __init__(self, file: Stored, name: str, options: Options) -> None:
        self.name = name
        self._file = TextFile(file, name, options.encoding)
        self._kinds: dict[str, set[type]] = {}
        wanted = {folded(name) for name in options.expected if PLACEHOLDER not in name}
        for count, (_, record) in enumerate(self._records()):
            if count >= _SAMPLE and not wanted:
                break
            wanted -= {folded(tidy(key)) for key in record.keys() - self._kinds.keys()}
            for key, value in record.items():
                self._kinds.setdefault(key, set()).update([] if value is None else [type(value)])
        if not self._kinds:
            raise ReportgenError(f"{name}: the file is empty. Export it again.")
        self.header = list(self._kinds)

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        keys = [self.header[position] for position in positions]
        schema = pa.schema([(key, self._type(key)) for key in keys])
        try:
            with self._file.arrow(self._file.start) as stream:
                options = arrow_json.ParseOptions(schema, unexpected_field_behavior="ignore")
                return list(arrow_json.read_json(stream, parse_options=options).select(keys).columns)
        except pa.ArrowInvalid:  # a key changes type, as 1 and "1" do, or a line is malformed
            rows = [[record.get(key) for key in keys] for _, record in self._records()]
            return [from_cells(cells) for cells in zip(*rows)]

    def locate(self, row: int) -> str:
        return f"line {next(islice(self._records(), row, None))[0]}"

    def _type(self, key: str) -> pa.DataType:
        kinds = self._kinds[key]
        return next((_TYPES[kind] for kind in (str, float, int, bool) if kind in kinds), pa.string())

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with self._file.text() as text:
            for number, line in enumerate(text, 1):
                if not line.strip():
                    continue
                try:
                    record = json.loads(line, object_pairs_hook=_without_repeats)
                    if not isinstance(record, dict):
                        raise ValueError("it is not an object")
                except (ValueError, RecursionError) as error:
                    raise ReportgenError(
                        f"{self.name}, line {number}: {quoted(line.strip())} is not valid JSON Lines "
                        f"({getattr(error, 'msg', error)}). Each line holds one JSON object, as pandas "
                        'writes with to_json(orient="records", lines=True).'
                    ) from None
                yield number, record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key is repeated")
    return record
