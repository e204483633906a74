"""What working down the list of scores finds."""

import numpy as np

from reportgen.evaluation.review import Review
from reportgen.results import numbers
from reportgen.stats import curves
from reportgen.stats.arrays import ratio
from reportgen.stats.tally import Tally

from . import Gains


def measure(review: Review) -> None:
    for model in review.models:
        if review.words.binary and (tally := model.scores.tally) and tally.both_classes:
            model.record(_gains(tally))


def _gains(tally: Tally) -> Gains:
    """The share of positives found in each top percent of rows, and the lift within each tenth."""
    shares = np.arange(1, 101) / 100
    found = np.append(0, curves.gains(tally, shares))
    return {"gain": numbers(found), "lift_by_decile": numbers(ratio(np.diff(found[::10]), 0.1))}
