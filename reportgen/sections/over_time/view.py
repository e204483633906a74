"""The figures by period."""

from dataclasses import replace

from reportgen import wording as w
from reportgen.render.parts import PartRow, parts_table
from reportgen.render.table import Cell, Table
from reportgen.render.view import Lead, Shown, View
from reportgen.stats.catalogue import METRICS
from reportgen.stats.metric import In

from . import CHANGED_OVER_TIME, FollowedModel, HasTime, Timeline
from .charts import charts
from .spans import span

_ROWS = 24  # periods in the table, and half as many with several models


def show(view: View) -> Shown | None:
    if not (recorded := view.recorded(HasTime)):
        return None
    time, models = recorded["time"], view.having(FollowedModel)
    if not time["positions"]:
        least = view.rows(view.results["data"]["min_slice_rows"])
        text = f"No {time['every']} has {least}, so none is measured. Longer periods would have more."
        return Shown(lead=Lead(text))
    return Shown(
        lead=view.lead(_lead, models),
        charts=charts(view, time, models) if len(time["positions"]) > 1 else [],
        tables=[_table(view, time, models)],
        notes=_notes(view, time),
    )


def _lead(view: View, model: FollowedModel) -> str:
    answer, names = view.answer(CHANGED_OVER_TIME, model), list(model["periods"])
    if answer.text:
        return answer.text
    if answer.evidence is None:
        return f"Only {names[0]} is measured, so there is no other period to compare it with."
    trend = answer.evidence.contrast
    start = "No period differs from the others by much and beyond chance."
    if answer.status == "unsure":
        start = f"No change is shown, but the {view.row_plural} are too few to rule one out."
    if trend.gap["difference"] is None:
        return start
    return (
        f"{start} {METRICS[trend.metric].title} is {w.with_interval(trend.metric, trend.elsewhere)} "
        f"{span(trend.others, names)}, and {w.with_interval(trend.metric, trend.there)} "
        f"{span(trend.periods, names)}."
    )


def _table(view: View, time: Timeline, models: list[FollowedModel]) -> Table:
    """Where there are too many periods, those that a finding names and then the latest."""
    names, room = list(time["positions"]), _ROWS // 2 if view.several else _ROWS
    flags = {model["name"]: _flags(view, model) for model in models}
    flagged = {name for own in flags.values() for name in own}
    kept = set(sorted(names, key=lambda name: name in flagged)[-room:])
    rows = [
        PartRow(Cell(name, style="whole"), model, model["periods"][name], flags[model["name"]].get(name, {}))
        for name in names
        if name in kept
        for model in models
    ]
    hidden = len(names) - len(kept)
    cut = f"{w.plural(hidden, 'more period is', 'more periods are')} only in the downloads." if hidden else ""
    decided = [name for name in view.metrics_in(In.PARTS) if METRICS[name].kind != "scores"]
    metrics = list(dict.fromkeys([view.primary, *decided, *(["alert_rate"] if view.binary else [])]))
    metrics = metrics[:3] if view.several else metrics
    return replace(
        parts_table(view, f"By {time['every']}", time["every"].capitalize(), rows, metrics), cut=cut
    )


def _flags(view: View, model: FollowedModel) -> dict[str, dict[str, str]]:
    """By period, the words of warning beside its figures. A stretch is at fault as a whole, and gets none."""
    answer = view.answer(CHANGED_OVER_TIME, model)
    if answer.evidence is None or answer.severity in (None, "note"):
        return {}
    moved, contrast = answer.evidence
    flag = {"observed": "moved"} if moved in ("calibration", "rate") else {contrast.metric: "lower"}
    each = len(contrast.periods) < 3 or moved == "constant"
    return dict.fromkeys(contrast.periods, flag) if each else {}


def _notes(view: View, time: Timeline) -> list[str]:
    notes = [
        f"Periods go by the column {w.named(time['column'])}, and all are measured at the same "
        "operating point."
    ]
    if time["withheld"]:
        notes.append(
            f"Periods too small to be measured, with {view.rows(time['withheld'])} in all, are left out."
        )
    if time["undated"]:
        notes.append(
            f"There is no date for {view.rows(time['undated'])}, which only the other sections count."
        )
    notes.append("If outcomes take time to show, the latest periods will seem to have too few events.")
    return notes if view.binary else notes[:-1]
