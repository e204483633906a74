"""How often `miscalibrated` is raised: on sound probabilities, rounded or not, and on distorted ones."""

from itertools import product
from typing import NamedTuple

from scipy.special import expit

from reportgen.sections.calibration.faults import belief
from reportgen.stats.strata import Strata

from .kind import Kind, Outcome
from .risk_rows import SAMPLINGS, draw

DISTORTIONS = {"odds too high by half": (0.405, 1), "log-odds too extreme by half": (0, 1.5)}


class Setting(NamedTuple):
    rows: int
    centre: float  # of the true log-odds
    spread: float
    sampling: str = "plain"
    digits: int = 15  # to which the probabilities are rounded
    task: str = "binary"
    classes: int = 1


def raised(rows, stated, task):
    scores = rows.scores(stated, task)
    strata = Strata(scores.tally, scores.scale, 10) if scores.tally else None
    return bool(belief(scores, strata, list(map(str, range(scores.setting.classes))), 10).faults)


def outcomes(setting, random):
    rows = draw(random, *setting[:4], setting.task, setting.classes)
    sound = expit(rows.log_odds).round(setting.digits)
    yield Outcome("false alarm", f"miscalibrated, {setting.task}", raised(rows, sound, setting.task))
    if setting.task == "binary" and setting.digits == 15:
        for name, (shift, stretch) in DISTORTIONS.items():
            yield Outcome("power", name, raised(rows, expit(shift + stretch * rows.log_odds), "binary"))


SHAPES = [(60, 0, 1.5), (400, -2.5, 1.5), (3000, -1, 1.5), (3000, -5.5, 1.5), (1000, -1, 6)]
SETTINGS = [
    *(Setting(*shape, sampling) for shape, sampling in product(SHAPES, SAMPLINGS)),
    *(Setting(30_000, centre, 2.3, digits=digits) for centre, digits in product((-2, -5.5, -8), (1, 2))),
    *(
        Setting(1000, -2, 2, sampling, digits, task, 10)
        for task in ("multiclass", "multilabel")
        for sampling, digits in [("plain", 2), ("weights", 15), ("small groups", 15), ("large groups", 15)]
    ),
]
KIND = Kind("miscalibration", outcomes, SETTINGS, draws=300, most_alarms=0.01)
