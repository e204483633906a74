"""Whether acting on the model pays: against a constant answer, within a budget, and with people behind it."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.results import EstimateData, ModelResults, ThresholdResults
from reportgen.sections.thresholds import SweptModel
from reportgen.stats.metric import In

from . import COSTLIER, AcceptedModel, AcceptingModel, GainModel, SavingModel, Worth, prevalence_view
from .charts import acceptance_curve, cost_curve, decision_curve, gain_curve

_ANSWERS = {
    Side.ABOVE: "it is worth acting on",
    Side.BELOW: "it is not worth acting on",
    Side.UNSURE: "this test set cannot tell whether it is worth acting on",
}
_TUNED_ON = {
    "evaluated": "The cut of what is accepted was tuned on these {rows}, and the intervals allow for that.",
    "reference": "The cut of what is accepted was tuned on the reference, so here it may miss its target.",
    "training": (
        "The cut of what is accepted was tuned on the training {rows}, so here it may miss its target."
    ),
}


def show(view: View) -> Shown | None:
    if not (models := [model for model in view.models if _lead(view, model)]):
        return None
    ranked, accepting = view.having(GainModel), view.having(AcceptingModel)
    probabilities = [model for model in ranked if "treat_all" in model["sweep"]]
    charts = [decision_curve(view, probabilities)] if probabilities else []
    charts += [cost_curve(view, model) for model in view.having(SweptModel) if view.results["costs"]]
    charts += [gain_curve(view, ranked)] if ranked else []
    charts += [acceptance_curve(view, accepting)] if accepting else []
    tunings = dict.fromkeys(model["accept"]["tuned_on"] for model in view.having(AcceptedModel))
    return Shown(
        lead=view.lead(_lead, models),
        charts=charts,
        tables=[*prevalence_view.tables(view), *_budgets(view), *_accepted(view)],
        notes=[_TUNED_ON[tuned_on].format(rows=view.row_plural) for tuned_on in tunings],
    )


def _lead(view: View, model: ModelResults) -> str:
    """What the config asks for comes first. Unasked, one sentence says what the scores would allow."""
    worth = None if view.multilabel else view.evidence(COSTLIER, model)
    budgets = [_budget(view, entry) for entry in model["thresholds"] if "top" in entry.get("rule", {})][:1]
    accepted, ranked, accepting = (
        view.as_kind(model, AcceptedModel),
        view.as_kind(model, GainModel),
        view.as_kind(model, AcceptingModel),
    )
    sentences = [accepts(view, accepted)] if accepted else []
    sentences += budgets + prevalence_view.sentences(view, model)
    if worth and (view.results["costs"] or not budgets):
        sentences.append(_worth(view, model, worth))
    if ranked and not budgets:
        sentences.append(
            f"The top-ranked tenth of the {view.row_plural} holds {w.percent(ranked['gain'][10])} of those "
            f"that are {view.pos}."
        )
    if accepting and not accepted:
        curve = accepting["acceptance"]
        share, accuracy = next(
            point for point in zip(curve["coverage"], curve["accuracy"]) if point[0] >= 0.499
        )
        surest, overall = w.apart(accuracy, curve["accuracy"][-1], w.percent)
        sentences.append(
            f"Its most confident {w.percent(share, 0)} of answers are right {surest} of the time, against "
            f"{overall} for all."
            if share < 1
            else "Its confidence is the same on most answers, so it cannot say which to send to people."
        )
    return " ".join(sentences)


def _worth(view: View, model: ModelResults, worth: Worth) -> str:
    name, own = worth.metric, model["metrics"][worth.metric]
    where = "At these costs" if view.results["costs"] else w.capital(view.at(model["thresholds"][0]))
    if view.binary and (flagged := model["metrics"]["alert_rate"]["value"]) in (0, 1):
        return (
            f"{where} {view.subject} flags {'every' if flagged else 'no'} {view.row}, so it does no better "
            "than a constant answer."
        )
    figure, constant = w.against(name, own, worth.constant)
    start = (
        f"{where} {_ANSWERS[worth.side]}: {w.lower(name)} is {figure} per {view.row}, "
        f"against {constant} for always answering {view.name(worth.answer)}"
    )
    if not (saving := view.as_kind(model, SavingModel)):
        return f"{start}, a difference of {w.change_with_interval(name, worth.gap)}."
    rows = (
        f"these {view.row_plural}, by their weights,"
        if view.weighted
        else f"these {view.rows(view.results['rows'])}"
    )
    return f"{start}. Over {rows} that {_money(saving['saved'])}."


def _money(saved: EstimateData) -> str:
    """Such as: saves 1,324 (1,180 to 1,468)."""
    value, low, high = saved["value"] or 0, saved.get("low"), saved.get("high")
    sign = 1 if value >= 0 else -1
    digits = 0 if abs(value) >= 10 else 2
    text = f"{'saves' if sign > 0 else 'loses'} {w.decimal(abs(value), digits, ())}"
    if low is None or high is None:
        return text
    return "{} ({} to {})".format(
        text, *(w.decimal(end, digits, ()) for end in sorted([sign * low, sign * high]))
    )


def _budget(view: View, entry: ThresholdResults) -> str:
    metrics = entry["metrics"]
    caught = f"{w.with_interval('recall', metrics['recall'])} of the {view.pos} {view.row_plural}"
    if "amount_recall" in metrics:
        caught += f", and {w.with_interval('amount_recall', metrics['amount_recall'])} of their amount"
    if metrics["recall"]["value"] is None:
        caught = f"nothing, since no {view.row} is {view.pos}"
    return f"{w.capital(view.at(entry))} {view.subject} catches {caught}."


def _budgets(view: View) -> Iterator[Table]:
    names, rows = view.metrics_in(In.BUDGETS), []
    for model in view.models:
        for entry in (entry for entry in model["thresholds"] if "top" in entry.get("rule", {})):
            (_, fp), (_, tp) = entry["confusion"]
            cells = [
                Cell(w.capital(view.threshold_name(entry))),
                *view.model_cell(model),
                t.count(fp + tp),
                t.count(tp),
            ]
            rows.append(Row([*cells, *(t.estimate(name, entry["metrics"][name]) for name in names)]))
    if rows:
        amounts = (
            ("Weighted alerts", "Weighted events caught") if view.weighted else ("Alerts", "Events caught")
        )
        columns = [
            Cell("Budget"),
            *view.model_heading(),
            *t.headings(*amounts),
            *map(t.metric_heading, names),
        ]
        yield Table(f"Alert budgets; {view.row_plural} tied at the cut are left out", columns, rows)


def accepts(view: View, model: AcceptedModel) -> str:
    accept = model["accept"]
    coverage, accuracy = accept["metrics"]["coverage"], accept["metrics"]["accuracy"]
    if not coverage["value"]:
        return f"No share of its answers reaches {100 * accept['target']:g}% accuracy, so all go to people."
    people = (
        f"{view.rows(accept['referred'])} {'goes' if accept['referred'] == 1 else 'go'}"
        if accept["referred"]
        else "none goes"
    )
    return (
        f"Accept {w.value('coverage', coverage)} of its answers at {w.with_interval('accuracy', accuracy)} "
        f"accuracy; {people} to people."
    )


def _accepted(view: View) -> Iterator[Table]:
    if not (models := view.having(AcceptedModel)):
        return
    accepts = [model["accept"] for model in models]
    lines = {
        "Least confidence": [
            Cell("–" if a["threshold"] is None else w.threshold(a["threshold"])) for a in accepts
        ],
        "Share accepted": [t.estimate("coverage", a["metrics"]["coverage"]) for a in accepts],
        "Their accuracy": [t.estimate("accuracy", a["metrics"]["accuracy"]) for a in accepts],
        f"{w.capital(view.row_plural)} sent to people": [t.count(a["referred"]) for a in accepts],
    }
    yield Table(
        f"Accepting the most confident answers, for {100 * accepts[0]['target']:g}% accuracy",
        [Cell("Figure"), *view.model_columns(models)],
        [Row([Cell(title), *cells]) for title, cells in lines.items()],
        "narrow",
    )
