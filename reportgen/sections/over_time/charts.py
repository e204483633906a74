"""Figures along the calendar, in which a period that is not measured is a gap."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby

from reportgen import wording as w
from reportgen.render.chart import ACCENT, GREY, INK, Axis, Chart, Series, look, reference, steps, whiskers
from reportgen.render.view import View
from reportgen.results import EstimateData
from reportgen.sections.stability import ReferencedModel
from reportgen.stats.catalogue import METRICS

from . import FollowedModel, Timeline

_HEIGHT = 260
_LABELS = 5  # along the calendar
_MARKED = 40  # periods, past which a line has no dots
_BANDED = 2  # models, past which bands would hide each other


def charts(view: View, time: Timeline, models: list[FollowedModel]) -> list[Chart]:
    calendar = _Calendar(view, time)
    primary = view.primary_for(*models)
    found = [_metric(calendar, models, primary)]
    if view.binary:
        found += [_rates(calendar, models), _metric(calendar, models, "alert_rate")]
    return [*found, _volume(calendar, models[0])]


class _Calendar:
    def __init__(self, view: View, time: Timeline) -> None:
        self.view, self.every, self.names = view, time["every"], list(time["positions"])
        self.positions = list(time["positions"].values())
        length = self.positions[-1] + 1
        labels, free = [""] * length, 0
        for name, position in time["positions"].items():
            if position >= free:
                labels[position], free = name, position + math.ceil(length / (_LABELS - (len(name) > 8)))
        self.axis = Axis(self.every.capitalize(), -0.5, length - 0.5, names=labels)

    def chart(self, name: str, title: str, y: Axis, series: list[Series], caption: str, alt: str) -> Chart:
        title = f"{title} by {self.every}"
        return Chart(
            f"over-time-{name}", title, self.axis, y, caption, f"{title}: {alt}.", series, height=_HEIGHT
        )

    def line(
        self, values: Sequence[float | None], label: str, colour: str, dashes: tuple[float, ...]
    ) -> list[Series]:
        """Of many periods, only one that stands between two gaps gets a dot."""
        known = {at: value for at, value in zip(self.positions, values) if value is not None}
        x = range(len(self.axis.names))
        y = [known.get(at) for at in x]
        if len(x) <= _MARKED:
            return [Series(x, y, label, colour, dashes, "o", size=6)]
        alone = {at: value for at, value in known.items() if not {at - 1, at + 1} & known.keys()}
        dots = Series(list(alone), list(alone.values()), "", colour, None, "o", size=4)
        return [dots, Series(x, y, label, colour, dashes, width=1)]

    def band(self, estimates: Sequence[EstimateData], colour: str) -> list[Series]:
        """A shaded outline for each run of periods, and a whisker for one that stands alone."""
        ends = [
            (at, e["low"], e["high"]) for at, e in zip(self.positions, estimates) if e.get("low") is not None
        ]
        found = []
        for _, run in groupby(enumerate(ends), key=lambda item: item[1][0] - item[0]):
            x, low, high = zip(*(point for _, point in run))
            if len(x) == 1:
                found.append(Series(*whiskers(x, low, high), colour=colour, width=1))
            else:
                found.append(
                    Series([*x, *x[::-1]], [*low, *high[::-1]], colour=colour, dashes=None, fill=0.16)
                )
        return found

    def extent(self, values: Sequence[float | None], shown: Callable[[float], str]) -> str:
        """For the alt text: the first, the last and the lowest figure."""
        known = {name: value for name, value in zip(self.names, values) if value is not None}
        if not known:
            return w.UNDEFINED
        first, last, lowest = next(iter(known)), next(reversed(known)), min(known, key=known.__getitem__)
        return f"{shown(known[first])} in {first}, {shown(known[last])} in {last}, and lowest in {lowest}"


def _metric(calendar: _Calendar, models: list[FollowedModel], name: str) -> Chart:
    view, metric, series, described = calendar.view, METRICS[name], [], []
    for model in models:
        estimates = [part["metrics"][name] for part in model["periods"].values()]
        values, style = [e["value"] for e in estimates], look(view.number(model))
        series += calendar.band(estimates, style["colour"]) if len(models) <= _BANDED else []
        series += calendar.line(values, model["name"] if view.several else metric.title, **style)
        described.append(calendar.extent(values, lambda value: w.value(name, value)))
    for earlier in view.having(ReferencedModel) if not view.several else []:
        if (level := earlier["reference"]["metrics"][name]["value"]) is not None:
            series.append(reference([calendar.axis.low, calendar.axis.high], [level] * 2, "On the reference"))
    caption = view.question(name)
    if len(models) <= _BANDED:
        caption += f" The band is each period’s {view.level} interval."
    y = _around(metric.title, series, metric.percent, metric.range)
    return calendar.chart(name.replace("_", "-"), metric.title, y, series, caption, "; ".join(described))


def _rates(calendar: _Calendar, models: list[FollowedModel]) -> Chart:
    view = calendar.view
    observed = [part["observed"] for part in models[0]["periods"].values()]
    values = [estimate["value"] for estimate in observed]
    series = [*calendar.band(observed, GREY), *calendar.line(values, "Observed", INK, ())]
    title, caption = (
        "Observed rate",
        f"The share of {view.row_plural} that are {view.pos}, with its {view.level} band.",
    )
    for model in models:
        stated = [part.get("predicted") for part in model["periods"].values()]
        if any(rate is not None for rate in stated):
            label, title = (
                f"Stated by {model['name']}" if view.several else "Stated",
                "Stated and observed rate",
            )
            series += calendar.line(stated, label, view.colour(model), (4, 1.6))
    if title != "Observed rate":
        caption += " Where the mean stated probability stays in the band, the model keeps up with it."
    y = _around(f"Share of {view.row_plural}", series, True, (0, 1))
    return calendar.chart("rates", title, y, series, caption, calendar.extent(values, w.percent))


def _volume(calendar: _Calendar, model: FollowedModel) -> Chart:
    counts, rows = [part["rows"] for part in model["periods"].values()], w.capital(calendar.view.row_plural)
    edges = [position + side for position in calendar.positions for side in (-0.4, 0.4)]
    heights = [height for count in counts for height in (count, 0)][:-1]
    series = [Series(*steps(edges, heights), colour=ACCENT, dashes=None, fill=0.55)]
    caption = "A sudden change in volume often marks a change in where the data come from."
    y = Axis(rows, 0, 1.05 * max(counts))
    return calendar.chart("volume", rows, y, series, caption, calendar.extent(counts, w.count))


def _around(label: str, series: list[Series], percent: bool, within: tuple[float, float]) -> Axis:
    drawn = [value for own in series for value in own.y if value is not None]
    return Axis.around(label, drawn, percent, within)
