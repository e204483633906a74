"""Any column as numbers, categories or text, to be searched. No cell can make this fail."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.labels import ABSENT
from reportgen.predictions import Coded, Inspected
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import sums

from .gaps import take
from .identifiers import FEWEST_IDS, ID_VALUES, are_ids, named_as_id
from .sampling import as_categories
from .tables.arrow import as_flags, as_numpy
from .tables.column import Column

_MOSTLY = 0.8
_FEW = 10  # this many different numbers with a word among them, such as 1, 2 and "3+", are categories
_CATEGORIES = 10_000  # more different values than this are text
_RARE = 5  # rows
_LARGEST = 1e100  # a number past this, or infinite, stands for a gap, and would overflow when squared
_SENTENCE = 80  # characters

_EMPTY = f"(?i)^({'|'.join(map(re.escape, ABSENT))})$"
_NUMBER = r"^[+\-−]?[0-9.,][0-9.,'’ ]*([eE][+-]?[0-9]+)?$"
_SERIAL = r"^([^\s0-9]*[0-9]+|[0-9a-fA-F-]{16,})$"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"(?i)^([a-z]{3,9},? )?("  # a weekday
    r"(19|20)\d\d([-/](0?[1-9]|1[0-2])|-?[qw]\d\d?|[-/.]\d\d?[-/.]\d\d?)|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})"
    rf"|(\d\d?[ -]?)?{_MONTH}\.?[ -]?(\d\d?,? )?(\d\d|\d{{4}})"
    r")([ T,]+\d\d?:\d\d.*)?$"
)


class Reading(NamedTuple):
    column: Inspected
    identity: Array | None  # integers that are equal where the cells are; None for an id


def inspect(column: Column, rows: Array | None, count: Array | None, is_id: bool = False) -> Reading | None:
    """These rows of a column, which stand for `count` rows each. None if its cells are lists or records."""
    if any(pa.types.is_nested(part.type) for part in column.parts):
        return None
    if column.numeric:
        return _numbers(column.name, take(column.numbers(), rows), is_id)
    codes, texts = column.distinct()
    codes = take(codes, rows)
    uses = sums(codes + 1, len(texts) + 1, count)[1:] * ~_matching(texts, _EMPTY)

    def mostly(flags: Array) -> bool:
        return bool(uses[flags].sum() > _MOSTLY * uses.sum())

    lengths = as_numpy(pc.utf8_length(texts))
    if mostly(_matching(texts, _DATE)) or any(pa.types.is_temporal(part.type) for part in column.parts):
        return Reading(_gaps_only(np.append(lengths, 0)[codes] == 0), codes)
    different, numbers = np.count_nonzero(uses), _matching(texts, _NUMBER)
    if not uses[~numbers].any() or (mostly(numbers) and different > _FEW):
        with suppress(ReportgenError):  # 1,234 may mean two things, and then stays text
            return _numbers(column.name, take(column.numbers_or_text()[0], rows), is_id)
    named_id = named_as_id(column.name)
    unique = different > FEWEST_IDS and mostly(uses < _RARE)
    if (
        is_id
        or (named_id and different > ID_VALUES)
        or (unique and (named_id or mostly(_matching(texts, _SERIAL))))
    ):
        return Reading(_gaps_only(np.append(lengths, 0)[codes] == 0), None)
    if unique or len(texts) > _CATEGORIES or mostly(lengths > _SENTENCE):
        return Reading(
            Inspected("text", np.append(np.where(lengths, lengths, np.nan), np.nan)[codes], []), codes
        )
    labels = Column(column.name, [pa.chunked_array([texts])], column.file, column.locate).labels()
    categories = as_categories(
        Coded(np.append(labels.codes, labels.codes.dtype.type(-1))[codes], labels.names)
    )
    return Reading(Inspected("category", *categories), categories.codes)


def row_keys(keys: Array | None, identity: Array) -> Array:
    """A 64-bit hash of each row's cells so far, with one more column's mixed in as SplitMix64 does."""
    mixed = identity.astype(np.int64).view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    if keys is not None:
        mixed += keys.view(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed.view(np.int64)


def _numbers(name: str, values: Array, is_id: bool) -> Reading:
    known = np.abs(values) < np.float64(_LARGEST)
    if is_id or are_ids(name, values[known]):
        return Reading(_gaps_only(~known), None)
    values = np.where(known, values, np.nan).astype(float, copy=False) + 0.0  # which makes -0.0 plain 0
    return Reading(Inspected("number", values, []), values.view(np.int64))


def _gaps_only(empty: Array) -> Inspected:
    """Ids and dates differ from one sample to the next by design, so only their gaps are kept."""
    return Inspected("text", np.where(empty, np.nan, 1.0), [])


def _matching(texts: pa.Array, pattern: str) -> Array:
    return as_flags(pc.match_substring_regex(texts, pattern), False)
