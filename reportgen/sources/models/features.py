"""Feature columns as the DataFrame that an estimator takes.

What a column is (numbers, flags, categories or sentences) is decided on the training rows. A cell of
another row that does not fit is refused, so it can never change the model.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.labels import ABSENT, folded, tidy
from reportgen.predictions import Coded
from reportgen.sources.tables.column import Column
from reportgen.stats.arrays import Array
from reportgen.stats.subsample import scattered

_MOSTLY = 0.8  # a column with this share of numbers is a numeric one with a dirty cell
_FLAGS = ("false", "true")
_SENTENCE = 3  # words
_WORD = r"(?<!\S)(?=\S*[^\W\d_])\S"  # the start of a run without spaces that holds a letter
_SAMPLE = 10_000  # training cells by which sentences are recognised


class Feature(NamedTuple):
    values: Any  # of all the table's rows
    narrow: Any = None  # the type of its training cells, where an empty cell or a fraction would widen it


class Features:
    """The features of the rows that are used."""

    def __init__(self, features: dict[str, Feature], kept: Array | None) -> None:
        table = pd.DataFrame({name: feature.values for name, feature in features.items()})
        self.table = table if kept is None else table.iloc[kept].reset_index(drop=True)
        self._narrow = {
            name: feature.narrow for name, feature in features.items() if feature.narrow is not None
        }

    def take(self, rows: Array | None) -> pd.DataFrame:
        frame = self.table if rows is None else self.table.iloc[rows]
        whole = [name for name in self._narrow if (frame[name].astype(float) % 1 == 0).all()]
        return frame.astype({name: self._narrow[name] for name in whole}) if whole else frame


@dataclass
class Reading:
    """How a model's columns are read."""

    columns: dict[str, Column]
    kept: Array | None  # the table's rows that are used; None is all
    train: Array | None = None  # the training rows among those; None is all
    as_written: bool = True  # as the user's own estimator expects, and not as floats and categories
    known: Collection[str] = ()  # the text that a fitted model has learnt
    texts: Collection[str] = ()  # the columns that the model's own vectorizers read
    numeric: Collection[str] = ()  # the columns that a fitted model is known to have learnt as numbers
    finds_sentences: bool = False

    def __post_init__(self) -> None:
        size = len(next(iter(self.columns.values())))
        places = np.arange(size) if self.kept is None else self.kept
        self.used, self.training = np.zeros((2, size), bool)
        self.used[places] = True
        self.training[places if self.train is None else places[self.train]] = True

    def features(self) -> Features:
        return Features({name: self._feature(name, each) for name, each in self.columns.items()}, self.kept)

    def _feature(self, name: str, column: Column) -> Feature:
        if name in self.texts:
            return _text(column)
        if name in self.numeric:  # as text, every cell would be a category that the model never saw
            numbers, text = column.numbers_or_text()
            if text is not None:
                return self._numeric(column, numbers, text)
        first = column.parts[0].type
        if self.as_written and column.style.typed and all(part.type == first for part in column.parts):
            return self._typed(pa.chunked_array([c for part in column.parts for c in part.chunks], first))
        numbers, text = column.numbers_or_text()
        if text is None or not text[self.training].any():
            return self._numeric(column, numbers, text)
        self._refuse_dirty_numbers(column, numbers, text)
        if self.finds_sentences and _are_sentences(_cells(column)[self.training]):
            return _text(column)
        coded = column.labels()
        if self._names_in_training(coded) <= set(_FLAGS):
            return self._flags(column, coded)
        if self.as_written:
            return Feature(_respelt(_cells(column), self.known))
        return Feature(self._categories(coded))

    def _typed(self, cells: pa.ChunkedArray) -> Feature:
        values = cells.to_pandas()
        exact = pa.types.is_integer(cells.type) or pa.types.is_boolean(cells.type)
        widened = exact and cells.null_count and values[self.training].notna().all()
        return Feature(values, np.dtype(cells.type.to_pandas_dtype()) if widened else None)

    def _numeric(self, column: Column, numbers: Array, text: Array | None) -> Feature:
        learnt = numbers[self.training]
        if np.isnan(learnt).all() and (
            text is None or not text[self.training].any()
        ):  # nothing can be learnt from it, whatever other rows hold
            return Feature(np.full(len(numbers), np.nan))
        if text is not None:
            column.refuse(
                text & self.used,
                "is not a number, as this feature is in the training rows. Correct the cell, or empty it.",
            )
        column.refuse(np.isinf(numbers) & self.used, "is not a finite number. Correct the cell, or empty it.")
        whole = self.as_written and (learnt % 1 == 0).all() and np.abs(learnt).max() < 2**53
        return Feature(numbers, np.int64 if whole else None)

    def _refuse_dirty_numbers(self, column: Column, numbers: Array, text: Array) -> None:
        parsed = numbers[self.training & ~np.isnan(numbers)]
        if len(parsed) > _MOSTLY * (len(parsed) + text[self.training].sum()) and len(np.unique(parsed)) > 10:
            column.refuse(
                text & self.used,
                "is not a number, as most of this feature's cells are. Correct the cell, or empty it.",
            )

    def _names_in_training(self, coded: Coded) -> set[str]:
        return {name for name, uses in zip(coded.names, self._uses(coded)) if uses}

    def _uses(self, coded: Coded) -> list[int]:
        codes = coded.codes[self.training]
        return list(np.bincount(codes[codes >= 0], minlength=len(coded.names)).tolist())

    def _flags(self, column: Column, coded: Coded) -> Feature:
        odd = [name not in _FLAGS and folded(name) not in ABSENT for name in coded.names]
        column.refuse(
            np.array([*odd, False])[coded.codes] & self.used,
            "is not true or false, as this feature is in the training rows. Correct the cell, or empty it.",
        )
        meanings = [_FLAGS.index(name) if name in _FLAGS else np.nan for name in coded.names]
        flags = np.array([*meanings, np.nan])[coded.codes]
        complete = self.as_written and not np.isnan(flags[self.training]).any()
        return Feature(flags, bool if complete else None)

    def _categories(self, coded: Coded) -> pd.Categorical:
        """Merges values that differ only in letter case, under their commonest spelling in training."""
        spelling: dict[str, str] = {}
        for _, name in sorted(zip((-uses for uses in self._uses(coded)), coded.names)):
            spelling.setdefault(folded(name), name)
        names = sorted(spelling.values())
        position = {name: index for index, name in enumerate(names)}
        lookup = np.array([position[spelling[folded(name)]] for name in coded.names] + [-1])
        return pd.Categorical.from_codes(lookup[coded.codes], names)


def _text(column: Column) -> Feature:
    return Feature(_cells(column).fillna("").astype(object))


def _are_sentences(cells: pd.Series) -> bool:
    """Says whether most of the filled cells differ, and most have several words. A date has no words."""
    filled = cells.dropna().str.strip()
    filled = filled[filled != ""]
    sample = filled.iloc[scattered(len(filled), _SAMPLE)].astype(object)
    wordy = sample.str.count(_WORD) >= _SENTENCE
    return bool(filled.nunique() > len(filled) / 2 and wordy.mean() > 0.5)


def _cells(column: Column) -> pd.Series:
    texts = [part.cast(pa.large_string()).to_pandas() for part in column.parts]
    return pd.concat(texts, ignore_index=True)


def categories_in(frame: pd.DataFrame) -> dict[str, pd.Index]:
    """Returns the values that each unordered categorical column has in these rows, sorted."""
    return {
        name: frame[name].cat.remove_unused_categories().cat.categories.sort_values()
        for name, kind in frame.dtypes.items()
        if isinstance(kind, pd.CategoricalDtype) and not kind.ordered
    }


def with_categories(frame: pd.DataFrame, categories: dict[str, pd.Index]) -> pd.DataFrame:
    """Returns the frame with exactly these categories. Any other value becomes an empty cell."""
    frame = frame.copy(deep=False)
    for name, values in categories.items():
        frame[name] = frame[name].cat.set_categories(values)
    return frame


def _respelt(cells: pd.Series, known: Collection[str]) -> pd.Series:
    """Returns text as the model learnt it. Its encoder would take "private" for " Private" as new."""
    alike: dict[str, list[str]] = {}
    for name in known:
        alike.setdefault(folded(tidy(name)), []).append(name)

    def spelling(cell: str) -> str | float:
        key = folded(tidy(cell))
        if cell in known:
            return cell
        if len(alike.get(key, ())) == 1:
            return alike[key][0]
        return np.nan if not key or (known and key in ABSENT) else cell.strip()

    spellings = {cell: spelling(cell) for cell in cells.dropna().unique()}
    return cells.map(spellings).astype(object)
