"""A table for each column: every group's own shares, and how they stand to one group's."""

from dataclasses import replace

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.stats.catalogue import METRICS

from . import BASE_RATE, COMPARED, DISPARITY, RATIO, Group, GroupedModel, Grouping, Groupings

_ROWS = 40  # in one table


def show(view: View) -> Shown | None:
    recorded, models = view.recorded(Groupings), view.having(GroupedModel)
    if not recorded:
        return None
    groupings = recorded["fairness"]
    compared = {column: own for column, own in groupings.items() if len(models[0]["fairness"][column]) > 1}
    return Shown(
        lead=view.lead(_lead, models),
        tables=[_table(view, models, column, grouping) for column, grouping in compared.items()],
        notes=_notes(view, groupings, bool(compared)),
    )


def _lead(view: View, model: GroupedModel) -> str:
    answer = view.answer(DISPARITY, model)
    if answer.status == "not_checked":
        return f"The {view.row_plural} do not make two groups, so there is nothing to compare."
    if answer.status == "raised":
        return answer.text
    none = "No group differs surely and by much from the one that it is held to"
    return (
        f"{none}, but some have so few {view.row_plural} that only a gross gap would show."
        if answer.status == "unsure"
        else f"{none}."
    )


def _table(view: View, models: list[GroupedModel], column: str, grouping: Grouping) -> Table:
    groups, against = models[0]["fairness"][column], grouping["against"] or ""
    names, room = sorted(groups, key=lambda name: name != against), max(_ROWS // len(models), 2)
    if hidden := max(len(names) - room, 0):
        marked = {
            name for m in models for name, group in m["fairness"][column].items() if group["disparities"]
        }
        names.sort(key=lambda name: (name != against, name not in marked, -groups[name]["rows"]))
    headings = [Cell("Group"), *view.model_heading(), Cell(w.capital(view.row_plural))]
    headings.append(Cell("Base rate", note=f"truly {view.name(grouping['label'])}"))
    for metric, rate in COMPARED.items():
        if metric != RATIO:
            headings.append(Cell(METRICS[rate].title, note="its gap beneath"))
        else:
            headings.append(
                Cell("Favourable answers", note=f"{view.name(grouping['favourable'])}; its ratio beneath")
            )
    rows = [
        _row(view, model, name, model["fairness"][column][name], name == against)
        for name in names[:room]
        for model in models
    ]
    cut = f"{w.plural(hidden, 'more group is', 'more groups are')} only in the downloads." if hidden else ""
    return Table(f"By {column}, against {w.named(against)}", headings, rows, "sortable", cut)


def _row(view: View, model: GroupedModel, name: str, group: Group, held_to: bool) -> Row:
    cells = [
        t.typed(name),
        *view.model_cell(model),
        t.count(group["rows"]),
        t.estimate("recall", group["rates"][BASE_RATE]),
    ]
    for metric, figure in group["metrics"].items():
        cell = t.estimate("recall", group["rates"][COMPARED[metric]])
        if not held_to and figure["value"] is not None:
            if metric != RATIO:
                note = w.change_with_interval(metric, {**figure, "difference": figure["value"]}).replace(
                    " points", ""
                )
            else:
                note = w.with_interval(metric, figure)
            cell = replace(cell, detail=note)
        cells.append(replace(cell, flag="differs" if metric in group["disparities"] else ""))
    return Row(cells)


def _notes(view: View, groupings: dict[str, Grouping], compared: bool) -> list[str]:
    notes = []
    if compared:
        notes.append(
            "Beneath each share is its ratio, or gap in points, to the first group, with the "
            f"{view.level} interval; beneath base rates and the first group’s shares, their own intervals."
        )
        if not view.binary:
            notes.append("Recall, false positive rate and precision are those of the favourable class.")
    if unequal := [w.isolated(column) for column, own in groupings.items() if own["base_rates_differ"]]:
        notes.append(
            f"Base rates differ by {w.joined(unequal)}, so no useful model that makes mistakes can be equal "
            "in favourable answers, error rates and precision at once."
        )
    least = view.results["data"]["min_slice_rows"]
    notes += [
        f"By {w.isolated(column)}, groups of under {view.rows(least)} are left out: "
        f"{view.rows(own['withheld'])} in all."
        for column, own in groupings.items()
        if own["withheld"]
    ]
    return [*notes, "The figures are measurements, and carry no legal verdict."]
