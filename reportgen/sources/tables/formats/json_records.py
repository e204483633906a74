"""JSON objects, one for each row: on lines of their own, or in one array. Nested keys are joined by dots."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
from pyarrow import json as arrow_json

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import PLACEHOLDER, folded, tidy

from .base import SAMPLE, Options, Source, Values, from_cells
from .memory import Arrays
from .stored import Stored
from .text import TextFile

Keys = tuple[str, ...]  # from the row's object down to a value
Record = dict[str, Any]

_TYPES = {str: pa.string(), float: pa.float64(), int: pa.int64(), bool: pa.bool_()}
_SPACE = re.compile(r"\s*")
_FIRST_KEY = re.compile(rb'\{\s*"(?:[^"\\]|\\.)*"')


def open_json(stored: Stored, name: str, options: Options) -> Source:
    file = TextFile(stored, name, options.encoding)
    with file.text() as text:
        if text.read(1 << 12).lstrip().startswith("["):
            return JsonArray(file, name, options)
    if stored.ending == ".json" and not options.part and (columns := _columns(file)):
        return Arrays(columns, name)
    return JsonLines(file, name, options)


def _columns(file: TextFile) -> dict[str, Any]:
    """Of a file that is one object with a list for each column or, as pandas writes, an object by index."""
    with file.text() as text:
        first, second = text.readline(), text.readline()
        if first.rstrip().endswith("}") and second.strip():
            return {}
        try:
            whole = _DECODER.decode(first + second + text.read())
        except (ValueError, RecursionError):
            return {}
    if not isinstance(whole, dict):
        return {}
    if whole and all(isinstance(column, dict) for column in whole.values()):
        index = dict.fromkeys(row for column in whole.values() for row in column)
        return {name: list(map(column.get, index)) for name, column in whole.items()}
    return {name: column for name, column in whole.items() if isinstance(column, list)}


class JsonLines(Source):
    """The keys are learnt from the first objects, and from more while one that the config names lacks."""

    def __init__(self, file: TextFile, name: str, options: Options) -> None:
        self.name, self._file = name, file
        self._samples: dict[Keys, list[Any]] = {}
        wanted = {folded(name) for name in options.expected if PLACEHOLDER not in name}
        for count, (_, record) in enumerate(self._records()):
            if count >= SAMPLE and not wanted:
                break
            for keys, value in _leaves(record):
                sample = self._samples.setdefault(keys, [])
                if value is not None and len(sample) < SAMPLE:
                    if wanted and not sample:
                        wanted -= _answered(wanted, keys, value)
                    sample.append(value)
        if not self._samples:
            raise ReportgenError(f"{name}: the file is empty. Export it again.")
        parents = {keys[:depth] for keys in self._samples for depth in range(len(keys))}
        self._keys = [keys for keys, sample in self._samples.items() if sample or keys not in parents]
        self.header = [".".join(keys) for keys in self._keys]
        self._types = [_type(self._samples[keys]) for keys in self._keys]
        self.nested = {
            position: kind for position, kind in enumerate(self._types) if pa.types.is_nested(kind)
        }

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        wanted = {self._keys[position]: self._types[position] for position in positions}
        try:
            rows = self._parse(_struct(wanted))
            return [_field(rows, keys) for keys in wanted]
        except pa.ArrowInvalid:  # a key changes type, as 1 and "1" do, or the file is malformed
            cells = [[_value(record, keys) for keys in wanted] for _, record in self._records()]
            return [from_cells(column) for column in zip(*cells)]

    def first_cells(self, position: int) -> Values:
        if position in self.nested and any(self._samples[self._keys[position]]):
            return from_cells(self._samples[self._keys[position]])
        return super().first_cells(position)

    def locate(self, row: int) -> str:
        return f"line {next(islice(self._records(), row, None))[0]}"

    def _parse(self, kind: pa.StructType) -> Values:
        with self._lines() as stream:
            options = arrow_json.ParseOptions(pa.schema(kind), unexpected_field_behavior="ignore")
            table = arrow_json.read_json(stream, parse_options=options)
        return pa.chunked_array([batch.to_struct_array() for batch in table.to_batches()], kind)

    def _lines(self) -> pa.NativeFile:
        return self._file.arrow(self._file.start)

    def _records(self) -> Iterator[tuple[int, Record]]:
        """Each object, with its line."""
        with self._file.text() as text:
            for number, line in enumerate(text, 1):
                if not line.strip():
                    continue
                try:
                    record = _record(_DECODER.decode(line))
                except (ValueError, RecursionError) as error:
                    raise self._error(number, line, error) from None
                yield number, record

    def _error(self, line: int, text: str, error: Exception) -> ReportgenError:
        return ReportgenError(
            f"{self.name}, line {line}: {quoted(text.strip())} is not valid here "
            f"({getattr(error, 'msg', error)}). Write one JSON object for each row, either on lines of their "
            'own or in one array, as pandas does with to_json(orient="records").'
        )


class JsonArray(JsonLines):
    def _lines(self) -> pa.NativeFile:
        """pyarrow reads no arrays. A line ends wherever an object begins as the first does; a wrong guess
        leaves broken JSON, which is then read the slow way."""
        content = b"".join(self._file.chunks(self._file.start)).strip()
        inside = content[1:].removesuffix(b"]").replace(b"\n", b" ").replace(b"\r", b" ")
        if not (content.endswith(b"]") and (first := _FIRST_KEY.search(inside))):
            raise pa.ArrowInvalid("it is no array of objects")
        return pa.BufferReader(re.sub(rb",\s*(?=%b)" % re.escape(first[0]), b"\n", inside))

    def _records(self) -> Iterator[tuple[int, Record]]:
        with self._file.text() as file:
            text = file.read()
        line, counted, start = 1, 0, _next(text, text.index("[") + 1)
        try:
            while not text.startswith("]", start):
                line, counted = line + text.count("\n", counted, start), start
                value, end = _DECODER.raw_decode(text, start)
                yield line, _record(value)
                start = _next(text, end)
                if text.startswith(",", start):
                    start = _next(text, start + 1)
                elif not text.startswith("]", start):
                    raise ValueError("no comma or bracket follows it")
            if text[start + 1 :].strip():
                raise ValueError("more follows the array")
        except (ValueError, RecursionError) as error:
            raise self._error(line, text[counted : counted + 100], error) from None


def _next(text: str, position: int) -> int:
    """The first position from here on that holds no space."""
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key is repeated")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _record(value: Any) -> Record:
    if not isinstance(value, dict):
        raise ValueError("it is not an object")
    return value


def _leaves(record: Record, above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _answered(wanted: set[str], keys: Keys, value: Any) -> set[str]:
    """The wanted names that are this key, an object around it, or an element of its list."""
    name = folded(tidy(".".join(keys)))
    elements = (f"{name}.", f"{name}_") if isinstance(value, list) else ()
    return {each for each in wanted if f"{name}.".startswith(f"{each}.") or each.startswith(elements)}


def _value(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _field(values: Values, keys: Keys) -> Values:
    for key in keys:
        values = values.flatten()[values.type.get_field_index(key)]
    return values


def _type(sample: list[Any]) -> pa.DataType:
    kinds = set(map(type, sample))
    if list in kinds:
        return pa.list_(_type([item for cell in sample if isinstance(cell, list) for item in cell]))
    if dict in kinds:
        fields: dict[str, list[Any]] = {}
        for key, value in (pair for cell in sample if isinstance(cell, dict) for pair in cell.items()):
            fields.setdefault(key, []).append(value)
        return pa.struct([(key, _type(values)) for key, values in fields.items()])
    return next((_TYPES[kind] for kind in _TYPES if kind in kinds), pa.string())


def _struct(types: dict[Keys, pa.DataType]) -> pa.StructType:
    """The type of an object with just these values."""
    inner: dict[str, dict[Keys, pa.DataType]] = {}
    for keys, kind in types.items():
        inner.setdefault(keys[0], {})[keys[1:]] = kind
    if any(() in below and len(below) > 1 for below in inner.values()):
        raise pa.ArrowInvalid("a key holds both values and objects")
    return pa.struct([(key, below[()] if () in below else _struct(below)) for key, below in inner.items()])
