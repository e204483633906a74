"""Columns that belong together, one for each class: p_cat and p_dog, or true_tag1 and true_tag2."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reportgen.labels import PLACEHOLDER, canonical, folded, implied_pair
from reportgen.sources.tables.patterns import class_in

from . import vocabulary as v
from .survey import Facts, words_of

_PIECE = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|.", re.DOTALL)


@dataclass
class Family:
    pattern: str  # empty where only a mapping can name the columns
    members: dict[str, Facts]  # by class

    @property
    def words(self) -> list[str]:
        return words_of(self.pattern.replace(PLACEHOLDER, " "))

    @property
    def named_as_output(self) -> bool:
        return bool(set(self.words) & (v.OUTPUT | v.MAYBE_OUTPUT))

    @property
    def flags(self) -> bool:
        return all(not facts.fractional and implied_pair(facts.labels) for facts in self.members.values())

    def only(self, labels: Collection[str]) -> "Family":
        return Family(self.pattern, {k: facts for k, facts in self.members.items() if folded(k) in labels})

    def fits_pattern(self, others: Iterable[str], classes: Collection[str]) -> bool:
        """Whether the pattern takes exactly these columns from among `others`."""
        if not self.pattern:
            return False
        if self.pattern == PLACEHOLDER:
            return set(map(folded, self.members)) <= set(map(folded, classes))
        own = {facts.name for facts in self.members.values()}
        return not any(class_in(self.pattern, name) for name in others if name not in own)


def total(columns: Iterable[Facts]) -> int | None:
    """1 or 100, if that is what each row of these columns sums to."""
    columns = list(columns)
    for whole in (1, 100):
        if len(columns) > 1 and all(facts.within(whole) for facts in columns):
            sums = np.sum([facts.numbers for facts in columns], axis=0) / whole  # type: ignore[arg-type]
            sums = sums[~np.isnan(sums)]
            if len(sums) and (np.abs(sums - 1) <= min(0.011 + 0.005 * len(columns), 0.1)).all():
                return whole
    return None


def families(columns: Iterable[Facts]) -> list[Family]:
    """Every way of reading two or more names as one pattern, those with the shortest classes first."""
    found: dict[str, dict[str, Facts]] = {}
    for facts in columns:
        edges = [0, *(piece.end() for piece in _PIECE.finditer(facts.name))]
        for start, end in combinations(sorted({*edges[:12], *edges[-8:]}), 2):
            if (text := facts.name[start:end]) == text.strip() and (label := canonical(text)):
                found.setdefault(facts.name[:start] + PLACEHOLDER + facts.name[end:], {})[label] = facts
    patterns = sorted(found, key=lambda pattern: (-len(pattern), pattern))
    return [Family(pattern, found[pattern]) for pattern in patterns if len(found[pattern]) > 1]


def class_scores(candidates: list[Family], labels: Collection[str]) -> Iterator[Family]:
    """The families of numbers that hold a model's score for each of these classes."""
    wanted, taken = set(map(folded, labels)), set[str]()
    for family in candidates if len(wanted) > 1 else []:
        exact = family.only(wanted)
        if len(exact.members) != len(wanted) or taken & {facts.name for facts in exact.members.values()}:
            continue
        bare = family.pattern == PLACEHOLDER
        # Columns for classes that never occur are needed to make up the sum.
        wider = Family(
            family.pattern, {k: f for k, f in family.members.items() if f.within(1)} | exact.members
        )
        summing = next((f for f in (exact, wider, family) if total(f.members.values())), None)
        if summing and summing.flags and not (bare or family.named_as_output):
            continue  # the target again, one-hot encoded
        # Two columns of probabilities that do not sum to 1 are two models, as in score_0 and score_1.
        two_models = len(wanted) == 2 and all(facts.within(1) for facts in exact.members.values())
        if chosen := summing or (exact if (bare or family.named_as_output) and not two_models else None):
            taken |= {facts.name for facts in chosen.members.values()}
            yield chosen


def named_after(classes: list[str], columns: list[Facts]) -> Family | None:
    """Columns that end in each class's words, however joined: prob_refund_returns for Refund & returns."""
    members = {}
    for label in classes:
        words = words_of(label)
        ending = [facts for facts in columns if words and facts.words[-len(words) :] == words]
        if len(ending) != 1:
            return None
        members[label] = ending[0]
    return Family("", members) if len(set(members.values())) == len(classes) else None


def multilabel(columns: Collection[Facts]) -> tuple[Family, list[Family]] | None:
    """The true labels' columns, and the families of outputs for the same labels."""
    every = families(columns)
    outputs = [f for f in every if f.named_as_output and not set(f.words) & (v.TRUTH - {"y", "label"})]
    found = []
    for truth in (family for family in every if not family.named_as_output) if outputs else ():
        bare = truth.pattern == PLACEHOLDER
        for first in outputs:
            labels = set(map(folded, first.members))
            own = truth.only(labels)
            if len(own.members) == len(labels) and (bare or len(truth.members) == len(labels)) and own.flags:
                found.append((own, [f for f in outputs if set(map(folded, f.members)) == labels]))
                break
    return max(found, key=lambda pair: len(pair[0].members), default=None)
