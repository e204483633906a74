"""Each slice as a band of risk, as a grade column is read: its share of the events, its lift and its mark."""

import numpy as np

from reportgen.evaluation.partitions import Partition
from reportgen.evaluation.review import ReviewedModel
from reportgen.results import Risk, number
from reportgen.stats.arrays import ratio
from reportgen.stats.rates import Rates, rounding_slack


def risks(model: ReviewedModel, partition: Partition, alpha: float) -> list[Risk]:
    """For two classes. The marks of one partition share `alpha`."""
    sample, parts = model.sample, len(partition.parts)
    design, outcome, scores = sample.design, sample.truth == 1, sample.output.scores
    scale = sample.output.scale
    stated = (
        scale.probability(scores) if scores is not None and scale.calibrated else np.full(design.size, np.nan)
    )
    rates, mass = Rates.of_rows(stated, outcome, design, partition.index(design.size), parts + 1)
    understated = rates.surely_above(alpha / max(parts, 1), rounding_slack(stated))
    capture, lift = ratio(mass[1], mass[1].sum()), ratio(rates.observed, design.mean(outcome))
    return [
        Risk(capture=number(capture[at]), lift=number(lift[at]), understated=bool(understated[at]))
        for at in range(parts)
    ]
