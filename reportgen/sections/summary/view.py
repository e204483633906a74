"""The first screen: the verdict, the gates, the headline figures and the chief findings."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.results import GateResult
from reportgen.sections.findings.view import Item, in_summary, listed
from reportgen.sections.gates.view import gate_line
from reportgen.sections.over_time import HasTime
from reportgen.stats.catalogue import METRICS

from .room import first_failures, is_long
from .verdict import verdict


class Tile(NamedTuple):
    title: str
    figure: Cell
    baseline: str


@dataclass(kw_only=True)
class Summary(Shown):
    byline: list[str]
    verdict: str
    long: bool
    gate_line: str
    failed_gates: list[GateResult]
    tiles: list[Tile]
    findings: list[Item]
    more_findings: str


def show(view: View) -> Summary:
    results, card, first, answer = view.results, view.results["card"], view.models[0], verdict(view)
    byline = [
        f"Version {card['version']}" if card.get("version") else "",
        card.get("date"),
        card.get("owner"),
    ]
    byline += ["" if view.several or first["name"] == "model" else first["name"], view.evaluated()]
    byline.append(_dates(view))
    findings, room = listed(view), in_summary(view)
    return Summary(
        byline=list(filter(None, byline)),
        verdict=answer,
        long=is_long(view, answer),
        gate_line=gate_line(view),
        failed_gates=first_failures(view),
        tiles=[] if view.several else [_tile(view, name) for name in results["headline"]],
        tables=[_table(view)] if view.several else [],
        notes=[_note(view)],
        findings=findings[:room],
        more_findings=w.plural(len(findings) - room, "more finding") if len(findings) > room else "",
    )


def _dates(view: View) -> str:
    recorded = view.recorded(HasTime)
    names = list(recorded["time"]["positions"]) if recorded else []
    return " to ".join(dict.fromkeys(names[:1] + names[-1:]))


def _tile(view: View, name: str) -> Tile:
    metric, own, best = (
        METRICS[name],
        view.models[0]["metrics"][name],
        view.results["baseline"]["best"].get(name),
    )
    figure = (
        t.dotted(name, own, (0, 1), best["value"] if best else None)
        if metric.range == (0, 1)
        else t.estimate(name, own)
    )
    baseline = view.baseline(name)
    return Tile(
        metric.title,
        replace(figure, detail=figure.detail or "no interval", style="long" if len(figure.text) > 7 else ""),
        f"{'baseline' if metric.ideal is None else 'ideal'} {baseline}" if baseline else "",
    )


def _table(view: View) -> Table:
    names = view.results["headline"]
    rows = [
        Row([view.tag(m), *(t.estimate(name, m["metrics"].get(name)) for name in names)]) for m in view.models
    ]
    rows.append(Row(t.headings("Baseline", *(view.baseline(name) or "–" for name in names)), "quiet"))
    return Table(
        "Headline figures",
        [Cell("Model"), *map(t.metric_heading, names)],
        rows,
        "headlines cards quiet-caption",
    )


def _note(view: View) -> str:
    tick = "" if view.several else " (the tick on each scale of 0 to 1)"
    return f"Ranges are {view.level} intervals. A baseline{tick} is the best that a model with no skill gets."
