"""What is inside cells, as columns of its own: `output.label`, `choices.0.text`, `p_1` and `p[cat]`."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa

from reportgen.labels import folded

from . import class_scores, lists
from .class_scores import Layout
from .column import Column
from .formats.base import Source, Values


class _Path(NamedTuple):
    position: int  # in the source
    steps: tuple[str | int, ...] = ()  # fields of records, and indices of lists


class _ClassScore(NamedTuple):
    path: _Path
    index_: int


class Nested(Source):
    """A record's fields take its place. A list's elements are columns only if an `expected` name asks."""

    def __init__(self, source: Source, expected: Sequence[str]) -> None:
        self.name, self.style, self.index_columns = source.name, source.style, source.index_columns
        self.has_blank_rows = source.has_blank_rows
        self._source, self._expected = source, list(map(folded, expected))
        self.header: list[str] = []
        self._columns: list[_Path | _ClassScore] = []
        self._layouts: dict[_Path, Layout] = {}
        for position, name in enumerate(source.header):
            self._add(name, _Path(position), source.nested.get(position, pa.null()))

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        wanted = [self._columns[position] for position in positions]
        paths = [column if isinstance(column, _Path) else column.path for column in wanted]
        own = list(dict.fromkeys(path.position for path in paths))
        numbers = {c.position for p, c in zip(positions, wanted) if p in numeric and isinstance(c, _Path)}
        read = dict(zip(own, self._source.read(own, numbers)))
        values = {path: _inside(read[path.position], path) for path in dict.fromkeys(paths)}
        scores = {
            path: class_scores.spread(self._column(path, values[path]), self._layouts[path])
            for path in dict.fromkeys(column.path for column in wanted if isinstance(column, _ClassScore))
        }
        return [values[c] if isinstance(c, _Path) else scores[c.path][c.index_] for c in wanted]

    def locate(self, row: int) -> str:
        return self._source.locate(row)

    def layout(self, position: int) -> Layout | None:
        path = self._columns[position]
        assert isinstance(path, _Path)
        return class_scores.layout_of(self._column(path, self._first_cells(path)))

    def spread(self, position: int, layout: Layout, names: list[str]) -> None:
        """Add a column for each class's score."""
        path = self._columns[position]
        assert isinstance(path, _Path)
        self._layouts[path] = layout
        self.header += names
        self._columns += [_ClassScore(path, index) for index in range(len(names))]

    def _add(self, name: str, path: _Path, kind: pa.DataType) -> None:
        if pa.types.is_struct(kind) and not lists.is_list(kind):
            for field in kind:
                self._add(f"{name}.{field.name}", _Path(path.position, (*path.steps, field.name)), field.type)
            return
        self.header.append(name)
        self._columns.append(path)
        if lists.is_list(kind):
            item = getattr(kind, "value_type", pa.float64())
            for mark, index in self._elements(folded(name), path):
                self._add(f"{name}{mark}{index}", _Path(path.position, (*path.steps, index)), item)

    def _elements(self, name: str, path: _Path) -> list[tuple[str, int]]:
        """Those that are asked for as `name.0`, and all of them if one is as `name_0` or `name_{class}`."""
        dotted = (re.match(rf"{re.escape(name)}\.([0-9]{{1,6}})(\.|$)", each) for each in self._expected)
        elements = [(".", index) for index in sorted({int(match[1]) for match in dotted if match})]
        numbered = re.compile(rf"{re.escape(name)}_([0-9]+|\{{class\}})")
        real = any(numbered.fullmatch(folded(column)) for column in self._source.header)  # those are meant
        if any(map(numbered.fullmatch, self._expected)) and not real:
            _, lengths = lists.flattened(self._first_cells(path))
            elements += [("_", index) for index in range(lengths.max(initial=0))]
        return elements

    def _first_cells(self, path: _Path) -> Values:
        return _inside(self._source.first_cells(path.position), path)

    def _column(self, path: _Path, values: Values) -> Column:
        name = self.header[self._columns.index(path)]
        return Column(name, [values], self.name, lambda row: f"{self.name}, {self.locate(row)}")


def _inside(values: Values, path: _Path) -> Values:
    for step in path.steps:
        if isinstance(step, int) and lists.is_list(values.type):
            values = lists.element(values, step)
        elif pa.types.is_struct(values.type) and step in values.type.names:
            values = values.flatten()[values.type.names.index(step)]
        else:  # the type came from the first cells, and the whole column has another
            values = pa.chunked_array([pa.nulls(len(values))])
    return values
