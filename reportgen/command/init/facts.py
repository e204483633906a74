"""What a column holds, or a family of columns such as p_cat and p_dog, and how two of them are related."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

import numpy as np

from reportgen.labels import PLACEHOLDER, folded, implied_pair, in_order
from reportgen.stats.arrays import Array

from . import names
from .lines import scalar, some

MOST_ROWS = 0.9  # a few stray cells change nothing here, so that the run can point at them
_FLAGS = {"false": "0", "no": "0", "true": "1", "yes": "1"}


class Facts:
    """`values` and `cells` hold a sample of the rows, as numbers and as classes. All else is of every row."""

    def __init__(self, name: str, values: Array, cells: Array, rows: int) -> None:
        self.name, self.yaml, self.values, self.cells, self.rows = name, scalar(name), values, cells, rows
        self.words = names.words_of(name.replace(PLACEHOLDER, " "))
        self.naming = names.as_truth(self.words)
        self.members: dict[str, Facts] = {}  # of a family, by class
        self.start: list[str] = []  # a few cells, as written
        self.tags = ""  # `dataset.tags`, if its text holds several labels
        self.low = self.high = np.nan
        self.gaps = self.total = 0  # a family's rows may sum to a total of 1 or 100
        self.numeric = self.fractional = self.shared_id = self.multilabel = False
        self.count(Counter())

    def count(self, labels: Counter[str]) -> None:
        """Takes these as its labels, each with its number of rows."""
        commonest = dict(labels.most_common(2))
        self.labels = labels
        self.classes = {key_of(label): label for label, _ in reversed(labels.most_common())}
        self.flag = implied_pair(labels) is not None
        self.repeats = 0 < len(labels) <= max(0.75 * self.rows, 2)  # as classes do, and ids do not
        self.binary = self.repeats and not self.multilabel and self.share_in(commonest) >= MOST_ROWS
        self.positive = key_of(in_order(commonest)[-1]) if commonest else ""

    @property
    def columns(self) -> list["Facts"]:
        return list(self.members.values()) or [self]

    @property
    def is_scores(self) -> bool:
        return self.fractional or bool(self.members and not self.flag)

    def says(self, words: Collection[str]) -> bool:
        return any(word in words for word in self.words)

    def within(self, top: float) -> bool:
        return self.low >= -top / 1000 and self.high <= top * 1.001

    def looks_like(self, pattern: str) -> bool:
        return sum(bool(re.fullmatch(pattern, cell)) for cell in self.start) > MOST_ROWS * len(self.start)

    def could_be_confidence(self, target: "Facts") -> bool:
        """The predicted class's probability is never under an even share."""
        top, even = 1 if self.within(1) else 100, 1 / max(len(target.classes), 2)
        return not self.members and self.within(top) and self.low >= top * (even - 0.005)

    def share_in(self, classes: Iterable[str]) -> float:
        """The share of its labelled rows that hold one of these classes."""
        keys = self.classes.keys() & map(key_of, classes)
        return sum(self.labels[self.classes[key]] for key in keys) / max(self.labels.total(), 1)

    def could_answer(self, labels: "Facts") -> bool:
        shared = self.share_in(labels.labels) > 0.5 and labels.share_in(self.labels) > 0.25
        return shared or (self.flag and labels.flag)

    def auc(self, labels: "Facts") -> float:
        """How well these scores or answers tell a column's positive class from the rest."""
        signal = self.cells == labels.positive if self.could_answer(labels) else self.values
        known, positive = ~np.isnan(signal) & (labels.cells != ""), labels.cells == labels.positive
        ones, zeros = signal[known & positive], np.sort(signal[known & ~positive])
        pairs = len(ones) * len(zeros)
        below = zeros.searchsorted(ones, "left").sum() + zeros.searchsorted(ones, "right").sum()
        return float(below / 2 / pairs) if pairs else 0.5

    def agreement(self, labels: "Facts") -> str:
        alike = np.mean(self.cells == labels.cells)
        return f"{alike:.0%} agree" if self.could_answer(labels) else f"AUC {self.auc(labels):.2f}"

    def __str__(self) -> str:
        if self.numeric and not self.flag:
            return f"{round(self.low, 3):g} to {round(self.high, 3):g}"
        if self.multilabel:
            return f"any of {some(map(scalar, self.labels), most=3)}"
        return some((f"{rows:,} of {scalar(label)}" for label, rows in self.labels.most_common()), most=3)


def of_family(name: str, members: dict[str, Facts]) -> Facts:
    """A row's cell is the class with its highest value. A family of flags is multilabel."""
    columns, keys = list(members.values()), np.array(list(map(key_of, members)), object)
    values = np.array([column.values for column in columns])
    facts = Facts(name, values[-1], keys[values.argmax(axis=0)], columns[0].rows)
    facts.members, facts.numeric, facts.multilabel = members, True, all(column.flag for column in columns)
    facts.count(Counter(list(members)))
    facts.flag, facts.total = facts.multilabel, total_of(columns)
    facts.low, facts.high = min(column.low for column in columns), max(column.high for column in columns)
    return facts


def total_of(columns: Collection[Facts]) -> int:
    """1 or 100 if most rows of several columns sum to that, and else 0."""
    sums, slack = sum(column.values[:200] for column in columns), min(0.011 + 0.005 * len(columns), 0.1)
    fitting = (total for total in (1, 100) if np.mean(np.abs(sums / total - 1) <= slack) >= 0.7)
    return next(fitting, 0) if len(columns) > 1 else 0


@cache
def key_of(label: str) -> str:
    """What the spellings of one class share: yes and 1, or Tech support and tech_support."""
    return _FLAGS.get(label) or re.sub(r"[ _&]+", " ", folded(label))
