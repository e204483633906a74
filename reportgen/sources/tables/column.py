"""A column's cells as labels or numbers, with errors that point at the cell."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import canonical, likeness, missing_marks
from reportgen.predictions import Coded
from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import gather, in_threads
from reportgen.wording import plural

from . import integers
from .arrow import as_flags, as_numpy, as_python, from_numpy, from_texts
from .formats.base import Style, Values
from .lists import is_list

_PLAIN_KEY = (
    r"^(0|[1-9][0-9]*|[A-Za-z][A-Za-z_-]*[0-9][0-9A-Za-z_-]*|[0-9a-f-]{16,})$"  # `canonical` keeps these
)


class TooManyLabelsError(Exception):
    def __init__(self, count: int, examples: list[str]) -> None:
        self.count, self.examples = count, examples


@dataclass
class Column:
    name: str
    parts: list[Values]  # one for each file
    file: str
    locate: Callable[[int], str]
    style: Style = field(default_factory=Style)

    @property
    def place(self) -> str:
        return f"{self.file}, column {quoted(self.name)}"

    @property
    def numeric(self) -> bool:
        """Whether its cells are stored as numbers."""
        return all(map(is_numeric, self.parts))

    @property
    def holds_lists(self) -> bool:
        return any(is_list(part.type) for part in self.parts)

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def cell(self, row: int) -> str:
        for part in self.parts:
            if row < len(part):
                return _as_text(as_python(part.slice(row, 1))[0])
            row -= len(part)
        raise IndexError(row)

    def cells(self, rows: Array) -> list[str]:
        """As `cell`, for many rows at once."""
        found, start = np.empty(len(rows), object), 0
        for part in self.parts:
            inside = np.flatnonzero((start <= rows) & (rows < start + len(part)))
            found[inside] = list(map(_as_text, as_python(part.take(from_numpy(rows[inside] - start)))))
            start += len(part)
        return list(found)

    def error(self, row: Any, problem: str) -> ReportgenError:
        return ReportgenError(f"{self.locate(int(row))}, column {quoted(self.name)}: {problem}")

    def refuse(self, wrong: Array, problem: str) -> None:
        """Raise at the first wrong cell, if there is one. `problem` follows the cell's value."""
        self._refuse(wrong, lambda cell: f"{quoted(cell)} {problem}")

    def refuse_missing(self, empty: Array, what: str, advice: str) -> None:
        self._refuse(
            empty, lambda cell: f"the {what} is missing ({quoted(cell) if cell else 'no value'}). {advice}"
        )

    def _refuse(self, wrong: Array, problem: Callable[[str], str]) -> None:
        if wrong.any():
            row, others = int(np.argmax(wrong)), int(np.count_nonzero(wrong)) - 1
            cell = re.sub(r"^(-?\d+)\.0$", r"\1", self.cell(row).strip())
            more = f" The same goes for {plural(others, 'more row')}." if others else ""
            raise self.error(row, problem(cell) + more)

    def labels(self, most: int = 2**31, declared: Collection[str] = ()) -> Coded:
        """`declared` labels are classes even where they look like marks for a missing number."""
        encoded = [self._encoded(part) for part in self.parts]
        position: dict[str, int] = {"": -1}
        lookups = []
        for dictionary, _ in encoded:
            if len(dictionary) > 4 * most:  # too many, however they are spelt
                raise TooManyLabelsError(len(dictionary), _texts(dictionary[:100]))
            lookups.append([position.setdefault(text, len(position) - 1) for text in _texts(dictionary)])
        names = list(position)[1:]
        if len(names) > most:
            raise TooManyLabelsError(len(names), names[:100])
        coded = Coded(_recode(encoded, lookups, len(self), len(names)), names)
        marks = missing_marks(names, declared)
        return renamed(coded, names, [name for name in names if name not in marks]) if marks else coded

    def keys(self) -> tuple[Array, pa.Array]:
        """As `labels`, for ids and groups, of which there may be millions.

        The keys are text or, if all are plain whole numbers, those numbers in rising order.
        """
        numbers, start = np.empty(len(self), np.int64), 0
        for whole in in_threads(integers.exactly, [chunk for part in self.parts for chunk in part.chunks]):
            if whole is None:
                return self._spelt(_canonical_keys)
            numbers[start : start + len(whole)] = whole
            start += len(whole)
        codes, distinct = integers.numbered(numbers)
        return codes, from_numpy(distinct)

    def distinct(self) -> tuple[Array, pa.Array]:
        """Each row's position (-1 for a null) among the column's different texts, which are only trimmed."""
        import pyarrow.compute as pc

        return self._spelt(lambda dictionary: pc.utf8_trim_whitespace(dictionary.cast(pa.large_string())))

    def _spelt(self, spell: Callable[[pa.Array], pa.Array]) -> tuple[Array, pa.Array]:
        encoded = [self._encoded(part) for part in self.parts]
        spelt = [spell(dictionary) for dictionary, _ in encoded]
        written, names = encoded[0][0], spelt[0]
        if [part.type for part in self.parts] == [pa.string()] and names.equals(written.cast(names.type)):
            return _recode(encoded, [np.arange(len(names))], len(self), len(names)), names  # none can merge
        merged = pa.concat_arrays(spelt).dictionary_encode()
        lookups = np.split(as_numpy(merged.indices, -1), np.cumsum(list(map(len, spelt)))[:-1])
        return _recode(encoded, lookups, len(self), len(merged.dictionary)), merged.dictionary

    def numbers(self, percent: bool = False, advice: str = "Correct the cell, or empty it.") -> Array:
        """NaN where a cell is empty. A float32 column stays float32."""
        values, wrong = self.numbers_or_text(percent)
        if wrong is not None:
            self.refuse(wrong, f"is not a number. {advice}")
        return values

    def numbers_or_text(self, percent: bool = False) -> tuple[Array, Array | None]:
        """The numbers, and which cells hold something else (None if none can)."""
        single = all(part.type in (pa.float32(), pa.float16()) for part in self.parts)
        values = np.empty(len(self), np.float32 if single else float)
        wrong, start = None, 0
        for part in self.parts:
            span = slice(start, start + len(part))
            if is_numeric(part):
                _fill(values[span], part.chunks, lambda chunk: as_numpy(chunk, np.nan))
            else:
                wrong = np.zeros(len(self), bool) if wrong is None else wrong
                values[span], wrong[span] = self._parse(part, start, percent)
            start = span.stop
        return values, wrong

    def _parse(self, part: Values, start: int, percent: bool) -> tuple[Array, Array]:
        from . import numerals

        self._refuse_nested(part)
        text = part.cast(pa.uint8()) if pa.types.is_boolean(part.type) else part
        text = text.cast(pa.large_string()).combine_chunks()
        values, wrong, unclear = numerals.parse(text, percent, self.style.decimal)
        if unclear.any() and wrong.sum() < unclear.sum():
            row = start + int(np.argmax(unclear))
            raise self.error(
                row,
                f"{quoted(self.cell(row))} could be a fraction or a number of thousands. Write the column "
                "without thousands separators, and with the decimal mark of the rest of the file; if these "
                "are fractions, give them a fourth decimal.",
            )
        return values, wrong

    def _encoded(self, part: Values) -> tuple[pa.Array, list[pa.Array]]:
        """A part's distinct values, and each chunk's positions among them."""
        self._refuse_nested(part)
        if not pa.types.is_dictionary(part.type):
            part = (part.cast(pa.float32()) if part.type == pa.float16() else part).dictionary_encode()
        else:
            part = part.unify_dictionaries()
        dictionary = part.chunk(0).dictionary if part.num_chunks else pa.nulls(0, pa.string())
        return dictionary, [chunk.indices for chunk in part.chunks]

    def _refuse_nested(self, part: Values) -> None:
        if pa.types.is_nested(part.type):
            raise ReportgenError(
                f"{self.place}: its cells hold lists or records, not single values. Each class's score in "
                f"a list goes under scores. A list's elements go by the names {self.name}_0, {self.name}_1."
            )


def is_numeric(part: Values) -> bool:
    return bool(pa.types.is_integer(part.type) or pa.types.is_floating(part.type))


def without_case(coded: Coded) -> Coded:
    """Merge values that differ only in letter case or a last full stop, under their commonest spelling."""
    if len(set(map(likeness, coded.names))) == len(coded.names):
        return coded
    uses = np.bincount(coded.codes[coded.codes >= 0], minlength=len(coded.names))
    spelling: dict[str, str] = {}
    for _, name in sorted(zip((-uses).tolist(), coded.names)):
        spelling.setdefault(likeness(name), name)
    return renamed(coded, [spelling[likeness(name)] for name in coded.names], list(spelling.values()))


def renamed(coded: Coded, meanings: list[str], names: list[str]) -> Coded:
    """Recode into `names`, given what each old name means. One that is not among them becomes missing."""
    position = {name: index for index, name in enumerate(names)}
    lookup = np.array([position.get(name, -1) for name in meanings] + [-1], index_type(len(names)))
    same = lookup.dtype == coded.codes.dtype and lookup[:-1].tolist() == list(range(len(meanings)))
    return Coded(coded.codes if same else gather(lookup, coded.codes), names)


def _texts(dictionary: pa.Array) -> list[str]:
    values = as_numpy(dictionary, np.nan) if pa.types.is_floating(dictionary.type) else as_python(dictionary)
    return ["" if value is None or value != value else canonical(value) for value in values]


def _canonical_keys(dictionary: pa.Array) -> pa.Array:
    """Null where a key is empty."""
    import pyarrow.compute as pc

    if not pa.types.is_floating(dictionary.type):
        text = dictionary.cast(pa.large_string())
        if as_flags(pc.match_substring_regex(text, _PLAIN_KEY), False).all():
            return text
    keys = _texts(dictionary)
    marks = missing_marks([key for key in keys if key])
    text = from_texts(["" if key in marks else key for key in keys])
    return pc.if_else(pc.binary_length(text).cast(pa.bool_()), text, pa.nulls(len(text), text.type))


def _recode(
    encoded: list[tuple[pa.Array, list[pa.Array]]], lookups: list[Any], rows: int, size: int
) -> Array:
    codes, start = np.empty(rows, index_type(size)), 0
    for (_, chunks), lookup in zip(encoded, lookups):
        table = np.append(lookup, -1).astype(codes.dtype)
        stop = start + sum(map(len, chunks))
        _fill(
            codes[start:stop],
            chunks,
            partial(_looked_up, None if (table[:-1] == np.arange(len(lookup))).all() else table),
        )
        start = stop
    return codes


def _looked_up(table: Array | None, indices: pa.Array) -> Array:
    positions = as_numpy(indices, -1)
    return positions if table is None else gather(table, positions)


def _fill(target: Array, chunks: list[pa.Array], convert: Callable[[pa.Array], Array]) -> None:
    """Each chunk, converted, into its place."""
    places = np.split(target, np.cumsum(list(map(len, chunks)))[:-1])
    list(
        in_threads(
            lambda n: np.copyto(places[n], convert(chunks[n]), "unsafe"), range(len(chunks)), len(target) // 8
        )
    )


def _as_text(value: Any) -> str:
    return "" if value is None or value != value else str(value)
