"""The periods in which a model's scores stop meaning what they mean in the others.

One bad period stands out against all the rest, a step against what came before it, and a slow decay in the
last third against the first. All three are tried, and the number of tries is allowed for.
"""

from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Array
from reportgen.stats.departures import Departure, departures, faulty_parts
from reportgen.stats.forecasts import Forecast

_TOLERANCE = 0.2  # in log-odds. Periods differ less than slices do, since their rows are of one kind.
_STEPS = 12  # equal parts of the rows, between which a step is sought


class Suspect(NamedTuple):
    periods: list[int]
    others: list[int]  # those that they are held against
    departure: Departure


def thirds(mass: Array) -> tuple[list[int], list[int]]:
    """The last periods and the first, each with about a third of the mass. There are two or more."""
    first = _boundary(mass, 1 / 3)
    last = max(_boundary(mass, 2 / 3), first)
    return list(range(last, len(mass))), list(range(first))


def suspects(forecast: Forecast, period: Array, mass: Array, alpha: float) -> list[Suspect]:
    """The surest comes first. `alpha` is the chance that there is any, where nothing changes."""
    everything = list(range(len(mass)))
    steps = sorted({_boundary(mass, step / _STEPS) for step in range(1, _STEPS)})
    ways = [np.arange(len(mass))]  # in which the periods are gathered into blocks
    if len(mass) > 2 * _STEPS:  # a bad spell would be lost among so many short periods
        ways.append(np.searchsorted(steps, everything, side="right"))
    found = []
    for block in ways:
        blocks = int(block[-1]) + 1
        for number, departure in enumerate(departures(forecast, block[period], blocks, _TOLERANCE)):
            if departure.p * blocks * len(ways) <= alpha / 2:
                inside, outside = (
                    np.flatnonzero(flags).tolist() for flags in (block == number, block != number)
                )
                found.append(Suspect(inside, outside, departure))
    pairs = [(everything[step:], everything[:step]) for step in steps]
    if thirds(mass) not in pairs:
        pairs.append(thirds(mass))
    for later, earlier in pairs:
        side = np.full(len(mass), -1, np.int8)
        side[later], side[earlier] = 0, 1
        own, sides = forecast, side[period]
        if side.min() < 0:
            rows = np.flatnonzero(sides >= 0)
            own, sides = forecast.take(rows), sides[rows]
        for periods, departure in zip(
            ((later, earlier), (earlier, later)), departures(own, sides, 2, _TOLERANCE)
        ):
            if departure.p * 2 * len(pairs) <= alpha / 2:
                found.append(Suspect(*periods, departure))
    return sorted(found, key=lambda suspect: -suspect.departure.deviance)


def with_its_like(suspect: Suspect, forecast: Forecast, period: Array, alpha: float) -> Suspect:
    """One faulty period, joined by any others that have the same fault."""
    count = len(suspect.periods) + len(suspect.others)
    if len(suspect.periods) > 1 or count <= int(period.max()) or not suspect.departure.fault:
        return suspect
    faulty = faulty_parts(forecast, period, count, alpha)
    alike = {number for number, departure in faulty.items() if departure.fault is suspect.departure.fault}
    others = [number for number in suspect.others if number not in alike]
    if not others or len(others) == len(suspect.others):
        return suspect
    together = departures(forecast, np.isin(period, others).view(np.int8), 2, _TOLERANCE)[0]
    periods = sorted(alike | set(suspect.periods))
    return Suspect(periods, others, together._replace(fault=suspect.departure.fault))


def _boundary(mass: Array, share: float) -> int:
    """The number of periods, never none or all, that comes nearest to this share of the mass."""
    return int(np.abs(np.cumsum(mass)[:-1] / mass.sum() - share).argmin()) + 1
