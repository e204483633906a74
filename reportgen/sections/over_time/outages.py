"""The periods in which two-class scores say nothing: they are constant, or rank no better than chance."""

import math

import numpy as np

from reportgen.predictions import Sample
from reportgen.results import PartResults
from reportgen.stats.arrays import Array

_BY_CHANCE = 1e-6  # that a period's rows all have one score
_COMMON = 0.1  # the least share of rows that is granted to a score, so that a few rows prove nothing
_ODDS = 100  # by which a run of periods must favour chance, for each period that is searched


def constant_periods(sample: Sample, rows: list[Array]) -> list[int]:
    """Those with a single score, which is not so common in the others as to explain that."""
    scores = sample.output.scores
    assert scores is not None
    varied = [bool((scores[own] != scores[own[0]]).any()) for own in rows]
    if all(varied) or not any(varied):
        return []
    others = np.sort(np.concatenate([scores[own] for own, varies in zip(rows, varied) if varies]))
    found = []
    for number, own in enumerate(rows):
        if not varied[number]:
            alike = np.searchsorted(others, scores[own[0]], "right") - np.searchsorted(others, scores[own[0]])
            if max(alike / len(others), _COMMON) ** sample.design.take(own).effective_size <= _BY_CHANCE:
                found.append(number)
    return found


def unranked_periods(parts: list[PartResults], usual: float) -> list[int]:
    """The runs of periods whose AUC is far likelier under chance than under the `usual` one."""
    evidence = np.array([_log_likelihood_ratio(part, usual) for part in parts])
    found: list[int] = []
    while True:
        totals = np.concatenate([[0], np.cumsum(evidence)])
        gains = totals - np.minimum.accumulate(totals)
        end = len(gains) - 1 - int(gains[::-1].argmax())
        if gains[end] < math.log(_ODDS * len(parts)):
            return sorted(found)
        start = int(np.flatnonzero(gains[:end] == 0)[-1])
        found += range(start, end)
        evidence[start:end] = -gains[end]  # so that no later run takes them in


def _log_likelihood_ratio(part: PartResults, usual: float) -> float:
    """By the normal approximation, with the variance that AUC has under chance."""
    auc, events = part["metrics"]["roc_auc"]["value"], part.get("events", 0)
    if auc is None:
        return 0
    precision = 12 * events * (part["rows"] - events) / (part["rows"] + 1)
    return precision * ((auc - usual) ** 2 - (auc - 0.5) ** 2) / 2
