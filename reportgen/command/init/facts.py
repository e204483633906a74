"""What a column holds, or a family of columns such as p_cat and p_dog, and how two of them are related."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.labels import PLACEHOLDER, canonical, folded, implied_pair, in_order
from reportgen.sources.classes import read_labels
from reportgen.sources.tables.column import Column
from reportgen.stats.arrays import Array

from . import names
from .lines import scalar, some

MOST_ROWS = 0.9  # a few stray cells change nothing here, so that the run can point at them
_FLAGS = {"false": "0", "no": "0", "true": "1", "yes": "1"}
_PIECE = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|.", re.DOTALL)
Patterns = dict[str, dict[str, "Facts"]]  # each one's columns, by class


class Match(NamedTuple):
    auc: float
    lead: float  # the AUC less a half, or 0 where chance could explain it
    exact: bool  # the labels are these scores, cut at a threshold
    words: str


class Facts:
    """`values` and `cells` hold a sample of the rows, as numbers and as classes. All else is of every row."""

    def __init__(self, name: str, values: Array, cells: Array) -> None:
        self.name, self.yaml, self.values, self.cells = name, scalar(name), values, cells
        self.words = names.words_of(name.replace(PLACEHOLDER, " "))
        self.members: dict[str, Facts] = {}  # of a family, by class
        self.labels: Counter[str] = Counter()  # rows by label, if the cells could be classes
        self.classes: dict[str, str] = {}  # the commonest label for each key
        self.start: list[str] = []  # the first cells, as written
        self.low = self.high = np.nan
        self.rows = self.gaps = self.total = 0  # a family's rows may sum to a total of 1 or 100
        self.numeric = self.fractional = self.flag = self.repeats = self.binary = self.shared_id = False
        self.positive = ""

    @property
    def columns(self) -> list["Facts"]:
        return list(self.members.values()) or [self]

    def says(self, words: Collection[str]) -> bool:
        return any(word in words for word in self.words)

    def within(self, top: float) -> bool:
        return self.low >= -top / 1000 and self.high <= top * 1.001

    def looks_like(self, pattern: str) -> bool:
        return bool(self.start) and all(re.fullmatch(pattern, cell) for cell in self.start)

    def could_be_confidence(self, target: "Facts") -> bool:
        """The predicted class's probability is never under an even share."""
        top = 1 if self.within(1) else 100
        return (
            not self.members
            and self.within(top)
            and self.low >= top * (1 / max(len(target.classes), 2) - 0.005)
        )

    def share_in(self, classes: Iterable[str]) -> float:
        """The share of its labelled rows that hold one of these classes."""
        keys = self.classes.keys() & map(key_of, classes)
        return sum(self.labels[self.classes[key]] for key in keys) / max(self.labels.total(), 1)

    def could_answer(self, labels: "Facts") -> bool:
        return (self.flag and labels.flag) or (
            self.share_in(labels.labels) > 0.5 and labels.share_in(self.labels) > 0.25
        )

    def match(self, labels: "Facts") -> Match:
        """How closely these scores or answers follow a column of labels."""
        answers = bool(self.members) or self.could_answer(labels)
        signal = self.cells == labels.positive if answers else self.values
        known, positive = ~np.isnan(signal) & (labels.cells != ""), labels.cells == labels.positive
        ones, zeros = signal[known & positive], np.sort(signal[known & ~positive])
        pairs = len(ones) * len(zeros)
        below = zeros.searchsorted(ones, "left").sum() + zeros.searchsorted(ones, "right").sum()
        auc = float(below / 2 / pairs) if pairs else 0.5
        clear = abs(auc - 0.5) > min(3 * np.sqrt(known.sum() / max(12 * pairs, 1)), 0.2)
        words = f"{np.mean(self.cells == labels.cells):.0%} agree" if answers else f"AUC {auc:.2f}"
        return Match(auc, auc - 0.5 if clear else 0, auc in (0, 1) and not self.could_answer(labels), words)

    def __str__(self) -> str:
        if self.numeric and not self.flag:
            return f"{round(self.low, 3):g} to {round(self.high, 3):g}"
        return some((f"{rows:,} of {scalar(label)}" for label, rows in self.labels.most_common()), most=3)


def of_column(column: Column, sample: Array) -> Facts:
    facts = Facts(column.name, np.full(len(sample), np.nan), np.full(len(sample), "", object))
    facts.rows = len(column)
    facts.start = [cell for row in range(min(facts.rows, 30)) if (cell := column.cell(row).strip())]
    with suppress(ReportgenError):  # lists and records are neither numbers nor labels
        values, text = column.numbers_or_text(percent=True)
        finite, bad = values[np.isfinite(values)], 0 if text is None else int(text.sum())
        if len(finite) > bad:  # a bad cell does not make it a column of text
            facts.numeric, facts.fractional = True, bool((finite != finite.round()).any())
            facts.values, facts.low, facts.high = values[sample], float(finite.min()), float(finite.max())
            facts.gaps = int(np.isnan(values).sum()) - bad
    with suppress(ReportgenError):
        if facts.says(names.ID):
            distinct = len(np.unique(finite) if facts.numeric else column.keys()[1])
            facts.shared_id = 1 < distinct < facts.rows - facts.gaps
        if len(np.unique(facts.values)) <= (20 if facts.fractional else limits.CLASSES):
            coded = read_labels(column)
            facts.gaps, *uses = np.bincount(coded.codes.astype(int) + 1).tolist()
            facts.labels = +Counter(dict(zip(coded.names, uses)))
            facts.cells = np.array([*map(key_of, coded.names), ""], object)[coded.codes[sample]]
    facts.classes = {key_of(label): label for label, _ in reversed(facts.labels.most_common())}
    facts.flag = implied_pair(facts.labels) is not None
    facts.repeats = 0 < len(facts.labels) <= max(0.75 * facts.rows, 2)  # as classes do, and ids do not
    if commonest := dict(facts.labels.most_common(2)):
        facts.binary = facts.repeats and facts.share_in(commonest) >= MOST_ROWS
        facts.positive = key_of(in_order(commonest)[-1])
    return facts


def of_family(pattern: str, members: dict[str, Facts]) -> Facts:
    """A row's cell is the class with its highest value."""
    columns, keys = members.values(), np.array(list(map(key_of, members)), object)
    values = np.array([column.values for column in columns])
    facts = Facts(pattern, values, keys[values.argmax(axis=0)])
    facts.members, facts.numeric, facts.flag = members, True, all(column.flag for column in columns)
    facts.low, facts.high = min(column.low for column in columns), max(column.high for column in columns)
    sums, slack = values.sum(axis=0), min(0.011 + 0.005 * len(members), 0.1)
    facts.total = next((total for total in (1, 100) if np.mean(abs(sums / total - 1) <= slack) >= 0.7), 0)
    return facts


def key_of(label: str) -> str:
    """What the spellings of one class share: yes and 1, or Tech support and tech_support."""
    return _FLAGS.get(label) or re.sub(r"[ _&]+", " ", folded(label))


def patterns(columns: Iterable[Facts]) -> Patterns:
    """Every way of reading two or more names as one pattern, those with the shortest classes first."""
    found: Patterns = defaultdict(dict)
    for column in columns:
        edges = [0, *(piece.end() for piece in _PIECE.finditer(column.name))]
        for start, end in combinations(sorted({*edges[:12], *edges[-8:]}), 2):
            if (text := column.name[start:end]) == text.strip(" _"):
                found[column.name[:start] + PLACEHOLDER + column.name[end:]][canonical(text)] = column
    return {
        pattern: found[pattern] for pattern in sorted(found, key=len, reverse=True) if len(found[pattern]) > 1
    }


def class_scores(labels: Facts, every: Patterns) -> Iterator[Facts]:
    """The families that hold a score for each of these classes."""
    for pattern, members in every.items():
        own = {
            labels.classes[key]: c for label, c in members.items() if (key := key_of(label)) in labels.classes
        }
        if len(own) > 1 and labels.share_in(own) >= MOST_ROWS:
            exact = of_family(pattern, own)
            wider = of_family(pattern, {k: c for k, c in members.items() if c.within(1) or c in own.values()})
            if exact.total or wider.total:  # the wider one also scores classes that never occur
                yield exact if exact.total else wider
            elif (exact.says(names.SCORE) or not exact.words) and (len(own) > 2 or not exact.within(1)):
                yield exact  # whereas score_0 and score_1 that do not sum to 1 are two models
