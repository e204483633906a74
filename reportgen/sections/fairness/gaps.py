"""A group's shares, and each of them set against another group's."""

from typing import NamedTuple

from reportgen.evaluation.assessment import Assessment
from reportgen.stats import shares
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import METRICS
from reportgen.stats.design import Design
from reportgen.stats.distributions import quantile, two_sided_p
from reportgen.stats.intervals import Estimate, Estimates
from reportgen.stats.many_classes import proportion

from . import BASE_RATE, COMPARED, RATIO


class Shares(NamedTuple):
    rows: Array
    degrees: float
    rates: Estimates


def shares_of(model: Assessment, rows: Array, favourable: int, label: int) -> Shares:
    decisions = model.take(rows).decisions()
    design, of_class = (
        decisions.sample.design,
        [METRICS[rate] for rate in COMPARED.values() if rate in METRICS],
    )
    rates = {
        BASE_RATE: proportion(decisions.sample.truth == label, design),
        COMPARED[RATIO]: proportion(decisions.predicted == favourable, design),
        **decisions.outcomes.per_class(of_class, only=label)[0],
    }
    return Shares(rows, design.degrees_of_freedom, rates)


def compared(own: Shares, other: Shares, design: Design) -> Estimates:
    found = {}
    for name, rate in COMPARED.items():
        a, b = own.rates[rate], other.rates[rate]
        compare = shares.ratio_of if name == RATIO else shares.gap
        if name == RATIO and not b.value:
            found[name] = Estimate.undefined(METRICS[name])
        else:
            found[name] = compare(a, b, shares.correlation(a, own.rows, b, other.rows, design))
    return found


def p_value(own: Shares, other: Shares, rate: str, design: Design) -> float:
    """That a rate is the same in both. It is 1 where there is no test.

    Fisher's test holds far in the tail; where there are groups, Student's must agree with it.
    """
    a, b = own.rates[rate], other.rates[rate]
    if not (a.method and b.method):
        return 1.0
    p = shares.differ_p(a.value, a.size, b.value, b.size)
    if design.group is None:
        return p
    gap = shares.gap(a, b, shares.correlation(a, own.rows, b, other.rows, design))
    reach, degrees = (
        gap.value - gap.low if gap.value > 0 else gap.high - gap.value,
        min(own.degrees, other.degrees),
    )
    return max(p, two_sided_p(gap.value, reach / float(quantile(design.level, degrees)), degrees))
