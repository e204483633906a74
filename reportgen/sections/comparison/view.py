"""The differences between the models."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Lead, Shown, View
from reportgen.results import Comparison, DifferenceData
from reportgen.stats.catalogue import METRICS

from . import WORSE_IN_SLICE, Compared

_PAIRS_IN_FULL = 3
_PAIRS_IN_WORDS = 4


def show(view: View) -> Shown | None:
    if not (pairs := view.results["comparisons"]):
        return None
    compared = view.recorded(Compared)
    name = compared["leader"]["metric"] if compared else "accuracy"
    lead = [_on_primary(view, name), *([_mends(view, pairs[0], name)] if len(pairs) == 1 else [])]
    tables = [
        _in_full(view) if len(pairs) <= _PAIRS_IN_FULL else _in_brief(view, name),
        *_setbacks(view, name),
    ]
    notes = [
        "The tests are paired, so they can settle a difference even where the models’ own intervals overlap."
    ]
    if len(pairs) > 1:
        notes.append("Holm’s adjustment allows for the number of pairs, within each metric.")
    notes.append(f"Differences in bold are beyond chance. The verdict rests on {w.lower(name)} alone.")
    return Shown(lead=Lead(" ".join(lead)), tables=tables, notes=notes)


def _side(view: View, gap: DifferenceData | None, name: str) -> Side:
    return Side.of_difference(gap, view.alpha).times(METRICS[name].sign or 1) if gap else Side.UNSURE


def _on_primary(view: View, name: str) -> str:
    pairs, ahead = view.results["comparisons"], []
    for pair in pairs:
        if (side := _side(view, pair["metrics"].get(name), name)) is not Side.UNSURE:
            ahead.append((pair["a"], pair["b"]) if side is Side.ABOVE else (pair["b"], pair["a"]))
    if not ahead:
        return f"On {w.lower(name)}, no difference between the models is shown to be beyond chance."
    if len(ahead) > _PAIRS_IN_WORDS:
        share = "all" if len(ahead) == len(pairs) else f"{len(ahead)} of the"
        return f"On {w.lower(name)}, {share} {len(pairs)} pairs of models differ beyond chance."
    behind = {a: [w.named(b) for other, b in ahead if other == a] for a, _ in ahead}
    claims = (f"{w.named(model)} is surely ahead of {w.joined(others)}" for model, others in behind.items())
    return f"On {w.lower(name)}, {'; '.join(claims)}."


def _mends(view: View, pair: Comparison, name: str) -> str:
    """Told of the model with the better figure."""
    sides = [(pair["a"], pair["only_a_right"]), (pair["b"], pair["only_b_right"])]
    gap = pair["metrics"][name]["difference"] or 0
    (new, mended), (old, broken) = sides if gap * METRICS[name].sign >= 0 else sides[::-1]
    if not mended + broken:
        return f"The two are right on the same {view.row_plural}."
    return (
        f"{w.named(new)} mends {view.mass(mended)} that {w.named(old)} gets wrong, and breaks "
        f"{w.count(broken)} that it gets right."
    )


def _ends(name: str, gap: DifferenceData) -> str:
    return "" if gap["low"] is None else f"{w.change(name, gap, 'low')} to {w.change(name, gap, 'high')}"


def _minus(pair: Comparison) -> str:
    return f"{w.named(pair['a'])} minus {w.named(pair['b'])}"


def _in_full(view: View) -> Table:
    pairs, rows = view.results["comparisons"], []
    adjusted = len(pairs) > 1
    for pair in pairs:
        if adjusted:
            rows.append(Row([Cell(_minus(pair), typed=True)], "group"))
        for name, gap in pair["metrics"].items():
            metric = METRICS[name]
            unit = " points" if metric.percent and gap["difference"] is not None else ""
            cells = [Cell(metric.title, aside="(lower is better)" if metric.sign < 0 else "")]
            style = "" if _side(view, gap, name) is Side.UNSURE else "strong"
            cells.append(Cell(w.change(name, gap) + unit, style=style))
            cells += t.headings(_ends(name, gap), w.p_value(gap["p"]))
            cells += t.headings(w.p_value(gap.get("p_holm"))) if adjusted else []
            cells.append(Cell("", note=gap["method"] or gap.get("reason", ""), style="text method"))
            rows.append(Row(cells))
    columns = t.headings(
        "Metric", "Difference", f"{view.level} interval", "Test", *(["Adjusted"] if adjusted else [])
    )
    return Table(
        f"Differences on the same {view.row_plural}" + ("" if adjusted else f": {_minus(pairs[0])}"),
        [*columns, t.words("Method")],
        rows,
        "compact",
    )


def _in_brief(view: View, primary: str) -> Table:
    names, rows = list(dict.fromkeys([primary, *view.results["headline"]]))[:4], []
    for pair in view.results["comparisons"]:
        cells = [t.typed(pair["a"]), t.typed(pair["b"])]
        for name in names:
            gap = pair["metrics"].get(name)
            style = "" if _side(view, gap, name) is Side.UNSURE else "strong"
            cells.append(
                Cell(w.change(name, gap), _ends(name, gap), w.p_value(gap.get("p_holm")), style=style)
                if gap
                else Cell("–")
            )
        rows.append(Row(cells))
    columns = [Cell("This model"), t.words("minus this")]
    columns += [
        Cell(METRICS[name].title + (", in points" if METRICS[name].percent else "")) for name in names
    ]
    caption = f"Differences on the same {view.row_plural}, with {view.level} intervals and adjusted tests"
    return Table(caption, columns, rows, cut="The downloads compare more metrics.")


def _setbacks(view: View, name: str) -> Iterator[Table]:
    for model in view.models:
        if (WORSE_IN_SLICE, model["name"]) in view.answers and (
            found := view.evidence(WORSE_IN_SLICE, model)
        ):
            rows = [
                Row(
                    [
                        t.typed(f"{s.slicing}: {s.slice}"),
                        t.typed(s.rival),
                        Cell(w.change(name, s.gap), _ends(name, s.gap)),
                    ]
                )
                for s in found[:20]
            ]
            columns = [Cell("Slice"), t.words("Behind"), Cell(f"Difference in {w.lower(name)}")]
            cut = f"These are the 20 largest of {len(found):,}." if len(found) > 20 else ""
            yield Table(
                f"Where {w.named(model['name'])} is surely behind", columns, rows, "narrow compact", cut
            )
