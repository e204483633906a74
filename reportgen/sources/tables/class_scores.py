"""One column that holds every class's score: as a vector, or as a list of {label, score} records."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from reportgen import limits
from reportgen.errors import ReportgenError, listed
from reportgen.labels import in_order
from reportgen.stats.arrays import Array

from . import lists
from .arrow import as_flags, from_numpy
from .cells import ordinary
from .column import Column
from .formats.base import SAMPLE, Values, from_cells

_VECTOR = r"^\[ *[0-9eE.+-]+((, *|\s+)[0-9eE.+-]+)* *\]$"  # printed, with nothing but numbers
_FIELDS = (("label", "score"), ("key", "value"))  # of a record, and of a map's entry


class Layout(NamedTuple):
    """What the first cell that is not empty holds, as every other must."""

    size: int
    labels: list[str] | None  # None for a vector


def layout_of(column: Column) -> Layout | None:
    """None if every cell is empty."""
    items, lengths = _items(replace(column, parts=[column.parts[0][:SAMPLE]]))
    if not lengths.any():
        items, lengths = _items(column)
    if not lengths.any():
        return None
    size = int(lengths[np.argmax(lengths > 0)])
    if size > limits.CLASSES:
        raise ReportgenError(
            f"{column.place}: {size:,} scores in a cell are past the limit of {limits.CLASSES:,} classes."
        )
    if not pa.types.is_nested(items.type):
        return Layout(size, None)
    labels, _ = _records(column, items.slice(0, size))
    names = labels.labels().names
    if len(names) < size:
        raise column.error(np.argmax(lengths > 0), "a label is empty or repeated. Give each class one score.")
    return Layout(size, in_order(names))


def spread(column: Column, layout: Layout) -> list[Values]:
    """A column for each class. An empty cell is empty in all of them."""
    items, lengths = _items(column)
    filled = lengths > 0
    for row in np.flatnonzero(filled & (lengths != layout.size))[:1]:
        raise column.error(
            row,
            f"the number of scores is {lengths[row]:,}, but {layout.size:,} in the first cell. Give every "
            "class's score in every row.",
        )
    if not filled.any():
        return [from_cells([None] * len(column))] * layout.size
    if layout.labels is None:
        starts = np.cumsum(lengths) - lengths
        return [items.take(from_numpy(starts + index, filled)) for index in range(layout.size)]
    labels, scores = _records(column, items)
    places = _places(labels, layout.labels, lengths)
    for row in np.flatnonzero(filled & (places < 0).any(axis=0))[:1]:
        raise column.error(
            row,
            f"these are not the labels of the first cell ({listed(layout.labels)}). Give every class's score "
            "(top_k=None in a Hugging Face pipeline), or name the best answer alone, with prediction: "
            f"{column.name}.0.label and confidence: {column.name}.0.score.",
        )
    return [scores.take(from_numpy(place, filled)) for place in places]


def _items(column: Column) -> tuple[Values, Array]:
    (values,) = column.parts
    return lists.flattened(values if lists.is_list(values.type) else _from_text(column))


def _from_text(column: Column) -> Values:
    import pyarrow.compute as pc

    (values,) = column.parts
    texts = pc.utf8_trim_whitespace(ordinary(values).cast(pa.large_string()).combine_chunks())
    filled = ~as_flags(pc.match_substring_regex(texts, "^(nan)?$"), True)
    if as_flags(pc.match_substring_regex(texts, _VECTOR), False)[filled].all():
        spaced = pc.replace_substring(pc.ascii_trim(texts, "[] "), ",", " ")
        cells = pa.chunked_array([pc.ascii_split_whitespace(spaced)])
    else:
        parsed = [lists.parsed(text) if wanted else [] for text, wanted in zip(texts.to_pylist(), filled)]
        column.refuse(
            np.array([cell is None for cell in parsed]),
            "is no list of scores. For the positive class's alone, use score; for a column for each class, "
            'a pattern such as scores: "p_{class}".',
        )
        cells = from_cells(parsed)
    return cells.take(from_numpy(np.arange(len(texts)), filled))


def _records(column: Column, items: Values) -> tuple[Column, Values]:
    """The items' labels and scores."""
    fields = dict(zip(items.type.names, items.flatten())) if pa.types.is_struct(items.type) else {}
    for label, score in _FIELDS:
        if label in fields and score in fields:
            return Column(column.name, [fields[label]], column.file, column.locate), fields[score]
    raise ReportgenError(
        f"{column.place}: its lists hold neither numbers nor records with a label and a score. Save them as "
        "one or the other."
    )


def _places(labels: Column, wanted: list[str], lengths: Array) -> Array:
    """For each wanted label and row, the item that has it, or -1."""
    coded = labels.labels()
    position = {label: index for index, label in enumerate(wanted)}
    classes = np.array([position.get(name, -1) for name in coded.names] + [-1])[coded.codes]
    places = np.full((len(wanted) + 1, len(lengths)), -1)  # the last row takes any other label
    places[classes, np.repeat(np.arange(len(lengths)), lengths)] = np.arange(len(classes))
    return places[:-1]
