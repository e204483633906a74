"""What a kind of setting is, and how one of its settings is simulated."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reportgen.stats.catalogue import METRICS
from reportgen.stats.differences import paired

LEAST_COVERAGE, MOST_ALARMS = 0.91, 0.06


class Kind(NamedTuple):
    name: str  # for --only
    outcomes: Callable  # (setting, random generator) -> the Outcomes of one draw
    settings: Sequence  # named tuples or frozen dataclasses, whose repr seeds the draws
    draws: int  # of each setting
    unjudged: Sequence = ()  # more settings, which are measured but not held to the bar
    mean_coverage: tuple[float, float] = (LEAST_COVERAGE, 1)  # the bar for a figure's mean over the settings
    most_alarms: float = MOST_ALARMS


class Outcome(NamedTuple):
    measure: str  # "interval", "difference", "false alarm", or "power", which has no bar
    figure: str
    happened: bool | None  # it covered, or fired; None where the product gave no interval
    variant: str = ""  # tells apart the models of one draw, which are counted separately


def covered(estimate, truth):
    return None if math.isnan(estimate.low) else bool(estimate.low <= truth <= estimate.high)


def intervals_and_differences(estimates, truths, design):
    """The outcomes of two models on the same rows. Each has its estimates and true values by metric."""
    for name in truths[0]:
        for variant, found, truth in zip(("first", "second"), estimates, truths):
            yield Outcome("interval", name, covered(found[name], truth[name]), variant)
        gap = paired(METRICS[name], estimates[0][name], estimates[1][name], design)
        yield Outcome("difference", name, covered(gap, truths[0][name] - truths[1][name]))


class Cell(NamedTuple):
    """One figure in one setting."""

    kind: str
    measure: str
    figure: str
    setting: str
    judged: bool
    draws: int
    given: int  # the draws with an interval or a test
    rate: float
    most_alarms: float = MOST_ALARMS

    @property
    def misses(self):
        """Whether it falls short of the bar by more than two standard errors."""
        if not (self.judged and self.given) or self.measure == "power":
            return False
        alarm = self.measure == "false alarm"
        rate, bar = (self.rate, self.most_alarms) if alarm else (1 - self.rate, 1 - LEAST_COVERAGE)
        return rate > bar + 2 * math.sqrt(bar * (1 - bar) / self.given)


def confirmed(kind, setting, draws):
    """Among thousands of cells some miss by luck, so a setting with a miss takes four times the draws."""
    cells = simulate(kind, setting, draws)
    return simulate(kind, setting, 4 * draws) if any(cell.misses for cell in cells) else cells


def simulate(kind, setting, draws):
    random, seen = np.random.default_rng(zlib.crc32(repr(setting).encode())), defaultdict(list)
    for _ in range(draws):
        for outcome in kind.outcomes(setting, random):
            seen[outcome.measure, outcome.figure, outcome.variant].append(outcome.happened)
    cells, judged = [], setting in kind.settings
    for (measure, figure, variant), results in seen.items():
        given = [happened for happened in results if happened is not None]
        rate, name = fmean(given) if given else math.nan, f"{setting!r} {variant}".strip()
        cells.append(
            Cell(kind.name, measure, figure, name, judged, len(results), len(given), rate, kind.most_alarms)
        )
    return cells
