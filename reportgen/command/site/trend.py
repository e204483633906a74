"""A history's figure: one metric with its interval, report by report."""

import math
from typing import Any

from reportgen import wording as w
from reportgen.render.chart import COLOURS, LEFT, RIGHT, WIDTH, Axis, Chart, Series, dots, reference, whiskers
from reportgen.render.label_layout import text_width
from reportgen.results import EstimateData
from reportgen.stats.catalogue import METRICS

from .history import Change, History

_MOST_REPORTS = 30
_HEIGHT = 260
_DASHES = {
    Change.LABELS: (5, 3),
    Change.ROWS: (5, 2, 1, 2),
    Change.IDS: (9, 3),
    Change.WEIGHTS: (5, 2, 1, 2, 1, 2),
    Change.FILE: (1, 3),
}

Track = dict[int, EstimateData]  # one model's defined figures, by the report's position


def trend(history: History) -> Chart | None:
    """Of the latest report's primary metric, unless more of the reports have another of its headlines."""
    entries, latest = history.entries, history.latest
    shown = range(len(entries))[-_MOST_REPORTS:]
    options = {name: _tracks(history, shown, name) for name in [latest.primary, *latest.headlines]}
    reach = {name: len(set().union(*tracks.values())) for name, tracks in options.items()}
    name = max(reach, key=reach.__getitem__)
    if reach[name] < 2:
        return None
    tracks = dict(list(options[name].items())[: len(COLOURS)])
    y = _y_axis(name, tracks)
    series = []
    for kind, dashes in _DASHES.items():
        if at := [n - shown[0] - 0.5 for n in shown[1:] if history.changes[n] is kind]:
            series.append(reference(*whiskers(at, [y.low] * len(at), [y.high] * len(at)), kind.brief, dashes))
    for index, (model, track) in enumerate(tracks.items()):
        shift = (index - (len(tracks) - 1) / 2) * min(0.12, 0.6 / len(tracks)) - shown[0]
        series += _series(history, track, shift, dots(index, label=model))
    caption = f"Bars are {' or '.join(history.levels)} intervals."
    if not all(map(history.continues, shown[1:])):
        unknown = ", or the order is unknown" if history.unsure else ""
        caption += f" The line breaks where the rows or their weights differ{unknown}."
    if len(shown) < len(entries):
        caption += f" The last {len(shown)} of {len(entries):,} reports are drawn."
    if len(tracks) < len(options[name]):
        caption += f" So are the latest {len(tracks)} of {len(options[name])} models."

    def point(track: Track, n: int) -> str:
        return f"{w.with_interval(name, track[n])} in {history.axis} {history.ticks[n]}"

    ends = [f"{model} from {point(t, min(t))} to {point(t, max(t))}".strip() for model, t in tracks.items()]
    title = f"{METRICS[name].title} by {'report' if history.axis == 'number' else history.axis}"
    alt = f"{title}: {'; '.join(ends)}."
    return Chart(history.anchor, title, _x_axis(history, shown), y, caption, alt, series, height=_HEIGHT)


def _tracks(history: History, shown: range, name: str) -> dict[str, Track]:
    """By model, the latest report's first. Lone models are one track, whatever they are called."""
    tracks: dict[str, Track] = {}
    for position in reversed(shown):
        for model, metrics in history.entries[position].models.items():
            if name in metrics and metrics[name]["value"] is not None:
                tracks.setdefault(model if history.several else "", {})[position] = metrics[name]
    return tracks


def _series(history: History, track: Track, shift: float, style: dict[str, Any]) -> list[Series]:
    """The line, which joins only figures on the same rows; the intervals; the dots."""
    order = sorted(track)
    line: list[tuple[float | None, float | None]] = []
    for n in order:
        if n - 1 not in track or not history.continues(n):
            line.append((None, None))
        line.append((n + shift, track[n]["value"]))
    at = [n + shift for n in order]
    bars = whiskers(at, [track[n].get("low") for n in order], [track[n].get("high") for n in order])
    return [
        Series([x for x, _ in line], [y for _, y in line], colour=style["colour"], width=1.2),
        Series(*bars, colour=style["colour"]),
        Series(at, [track[n]["value"] for n in order], **style),
    ]


def _x_axis(history: History, shown: range) -> Axis:
    """As many names as there is room for, counted back from the latest."""
    names = history.ticks[shown[0] :]
    step = math.ceil((max(map(text_width, names)) + 4) * len(names) / (WIDTH - LEFT - RIGHT))
    names = [name if (len(names) - 1 - n) % step == 0 else "" for n, name in enumerate(names)]
    return Axis(w.capital(history.axis), -0.5, len(names) - 0.5, names=names)


def _y_axis(name: str, tracks: dict[str, Track]) -> Axis:
    metric, figures = METRICS[name], [figure for track in tracks.values() for figure in track.values()]
    values = [v for f in figures for v in (f["value"], f.get("low"), f.get("high")) if v is not None]
    return Axis.around(metric.title, values, metric.percent, metric.range)
