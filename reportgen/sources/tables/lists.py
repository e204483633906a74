"""Cells that hold lists: in Arrow's own types, or printed as text."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.labels import as_number
from reportgen.stats.arrays import Array

from .arrow import as_flags, as_numpy, from_numpy
from .cells import ordinary
from .formats.base import Values

_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)|\{(.*)\}|set\(()\)", re.DOTALL)
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""", re.DOTALL)
_LISTS = (
    pa.ListType,
    pa.LargeListType,
    pa.FixedSizeListType,
    pa.ListViewType,
    pa.LargeListViewType,
    pa.MapType,
)


def is_list(kind: pa.DataType) -> bool:
    """Maps and Spark ML's vectors count as lists."""
    if pa.types.is_struct(kind):
        return [field.name for field in kind] == ["type", "size", "indices", "values"]
    return isinstance(kind, _LISTS)


def flattened(lists: Values) -> tuple[Values, Array]:
    """All the items, and how many each cell has. An empty cell has none."""
    import pyarrow.compute as pc

    if pa.types.is_struct(lists.type):
        _, sizes, _, lists = lists.flatten()
        if sizes.null_count < len(sizes):
            raise pa.ArrowInvalid("it holds sparse vectors; convert them with vector_to_array")
    if pa.types.is_map(lists.type):
        lists = lists.cast(pa.list_(pa.struct([lists.type.key_field, lists.type.item_field])))
    return ordinary(pc.list_flatten(lists)), as_numpy(pc.list_value_length(lists).combine_chunks(), 0)


def absent(lists: Values) -> Array:
    """Which cells hold no list at all, as against an empty one."""
    return as_flags(lists.is_null().combine_chunks(), True)


def element(lists: Values, index: int) -> Values:
    """Empty where a list is too short."""
    items, lengths = flattened(lists)
    return items.take(from_numpy(np.cumsum(lengths) - lengths + index, lengths > index))


def parsed(text: str) -> list[Any] | None:
    """The items of a list as JSON, Python, numpy or Spark prints it; None if the text is no such list."""
    match = _BRACKETED.fullmatch(text.strip())
    if not match:
        return None
    inside = "".join(filter(None, match.groups())).strip()
    with suppress(ValueError, RecursionError):
        return list(json.loads(f"[{inside}]"))
    if inside.startswith(("{", "'", '"')):
        return _python_items(inside)
    words = inside.split()
    if "," not in inside and all(as_number(word) is not None or word in ("True", "False") for word in words):
        return list(words)
    if re.search(r"""[][{}]|\(['"0-9]""", inside):  # lists in lists, or objects such as np.int64(1)
        return None
    return [item.strip() for item in inside.split(",")]


def _python_items(inside: str) -> list[Any] | None:
    pieces = _QUOTED.split(inside)
    if not "".join(pieces[::2]).strip():  # numpy prints no commas, and Python would join the strings
        inside = ",".join(pieces[1::2])
    try:
        items = list(ast.literal_eval(f"[{inside}]"))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return None
    return None if ... in items else items
