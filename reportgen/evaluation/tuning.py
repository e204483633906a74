"""Where a threshold rule cuts, on all rows and on each fold's others."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from reportgen.config import Rule
from reportgen.predictions import Coded
from reportgen.stats import cuts
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import gather, in_threads, sums
from reportgen.stats.many_classes import class_tally
from reportgen.stats.tally import Tally

from .measures import Scores


class Choice(NamedTuple):
    cut: Any  # a score; multilabel: one for each label (K, 1)
    met: list[bool]  # whether each gets what the rule asks for


def choose(rows: Scores, rules: list[Rule]) -> list[Choice] | None:
    """Each rule's cut; None where only one class occurs.

    A label that is always or never present has nothing to tune on, and takes the cut of all labels pooled.
    """
    sample, setting = rows.sample, rows.setting
    if setting.task != "multilabel":
        tally = pooled_tally(rows)
        return [_choice(tally, rule, rows) for rule in rules] if tally.both_classes else None
    assert sample.output.scores is not None
    by_label, design, pooled = [], replace(sample.design, group=None), None
    for label in range(setting.classes):
        if not (tally := class_tally(sample.output.scores, sample.truth, label, design)).both_classes:
            tally = pooled = pooled or pooled_tally(rows)
        if not tally.both_classes:
            return None
        by_label.append([_choice(tally, rule, rows) for rule in rules])
    return [Choice(np.array([[c.cut] for c in own]), [c.met[0] for c in own]) for own in zip(*by_label)]


def cross_fit(rows: Scores, rules: list[Rule], fold: Coded) -> list[tuple[Array, Array]] | None:
    """For each rule, every row's class by the cut tuned without its fold, and by the one tuned without the
    next fold. None where some fold's others hold only one class."""
    scores, design = rows.sample.output.scores, replace(rows.sample.design, group=None)
    assert scores is not None
    numbers = np.flatnonzero(sums(fold.codes, len(fold.names)))

    def without(number: int) -> list[Choice] | None:
        others = np.flatnonzero(fold.codes != number)
        sample = replace(rows.sample, design=design, fold=None).take(others)
        return choose(Scores(rows.setting, sample), rules) if len(others) else None

    chosen = in_threads(without, numbers.tolist(), design.size)
    by_fold = [[choice.cut for choice in choices or ()] for choices in chosen]
    if not all(by_fold):
        return None
    position = np.searchsorted(numbers, np.arange(numbers[-1] + 1))
    found = []
    for own in zip(*by_fold):
        table = np.hstack(own)  # the folds run along the last axis
        unseen, seen = (
            scores >= gather(np.roll(table, -step, axis=-1)[..., position], fold.codes) for step in (0, 1)
        )
        found.append((unseen, seen))
    return found


def pooled_tally(rows: Scores) -> Tally:
    """Of the positive class's scores, or of all labels' together."""
    if rows.setting.task == "binary" and rows.tally:
        return rows.tally
    scores, design = rows.sample.output.scores, replace(rows.sample.design, group=None)
    assert scores is not None
    return Tally(
        scores.ravel(), rows.sample.truth.ravel(), design.take(np.tile(np.arange(design.size), len(scores)))
    )


def _choice(tally: Tally, rule: Rule, rows: Scores) -> Choice:
    place, met = _place(tally, rule, rows)
    return Choice(tally.cut(place), [met])


def _place(tally: Tally, rule: Rule, rows: Scores) -> tuple[int, bool]:
    """Where a rule cuts, and whether it gets what it asks for."""
    name, aim = rule.aim
    if name in cuts.TARGETS:
        return cuts.reaching(tally, name, aim)
    if name == "maximize":
        return cuts.maximum(tally, cuts.OBJECTIVES[aim])[0], True
    assert rows.setting.costs
    priced, cost = rows.setting.costs.over_thresholds(rows.sample, tally)
    return cuts.maximum(priced, lambda counts: -cost(counts), or_nothing=True)[0], True
