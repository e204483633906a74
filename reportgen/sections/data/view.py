"""What was measured, on which rows, and how each model was used."""

from collections.abc import Iterator
from dataclasses import dataclass

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import TABLE_CLASSES, Lead, Shown, View
from reportgen.results import ModelResults
from reportgen.sections.stability import HasReference, ReferenceRows, TrainedModel

_FEATURES = 200
_ENDS = 5  # the largest and the smallest classes that are listed where there are many
_CARD = {"intended_use": "Intended use", "limitations": "Limitations", "data": "Source"}
_TUNED_ON = {
    "evaluated": "tuned on the evaluated {rows}",
    "training": "tuned on out-of-fold predictions of the training {rows}",
    "reference": "tuned on the reference and then frozen",
}


@dataclass(kw_only=True)
class Data(Shown):
    facts: list[tuple[Cell, Cell]]


def show(view: View) -> Data:
    card = view.results["card"]
    facts = [
        (Cell(term), Cell(card[key], style="lines", typed=True))
        for key, term in _CARD.items()
        if card.get(key)
    ]
    facts += [(Cell(term), Cell(text)) for term, text in _about_rows(view)]
    about = [_about_model(view, model) for model in view.models]
    if len(set(about)) == 1:
        facts.append((Cell("Each model" if view.several else "Model"), about[0]))
    else:
        facts += zip(map(view.tag, view.models), about)
    return Data(lead=Lead(_lead(view)), facts=facts, tables=[_distribution(view)])


def _lead(view: View) -> str:
    counts = view.results["class_counts"]
    start = f"The figures rest on {view.evaluated()}"
    if view.binary:
        negatives, positives = map(w.count, counts.values())
        return f"{start}: {positives} {view.pos}, the positive class, and {negatives} {view.neg}."
    fewest, most = min(counts.values()), max(counts.values())
    sizes = view.rows(most) if fewest == most else f"from {w.count(fewest)} to {view.rows(most)}"
    return f"{start}, with {len(counts):,} {view.nouns} that have {sizes} each."


def _about_rows(view: View) -> Iterator[tuple[str, str]]:
    results, data = view.results, view.results["data"]
    dataset, file = results["provenance"]["config"]["dataset"], results["provenance"]["files"][0]["name"]
    steps = [
        f"{w.count(data['rows_read'])} {'counted in' if dataset.get('count') else 'read from'} "
        f"{w.isolated(file)}"
    ]
    steps.append(
        f"{w.count(results['dropped']) if results['dropped'] else 'none'} dropped for a missing label or "
        "prediction"
    )
    if data["weightless"]:
        steps.append(f"{w.count(data['weightless'])} left out for a weight of 0")
    steps += [f"{w.count(model['training']['rows'])} trained on" for model in view.having(TrainedModel)[:1]]
    yield w.capital(view.row_plural), "; ".join([*steps, f"{w.count(results['rows'])} evaluated."])
    if recorded := view.recorded(HasReference):
        yield "Reference", _about_reference(view, recorded["reference"])
    sampling = []
    if data["weighted"]:
        sampling.append(
            f"They are weighted by {w.isolated(dataset['weight'])}, and the counts in matrices and formulas "
            "are sums of weights."
        )
    if data["groups"]:
        groups = w.plural(data["groups"], "group")
        sampling.append(f"They come from {groups} ({w.isolated(dataset['group'])}), which no split divides.")
    if sampling:
        units = "groups" if data["groups"] else view.row_plural
        size = w.count(round(data["effective_rows"]))
        yield (
            "Sampling",
            f"{' '.join(sampling)} Intervals and tests allow for this: the effective number of {units} "
            f"is {size}.",
        )
    if binning := data["binning"]:
        yield (
            "Binning",
            (
                f"Scores were counted in bins at most {binning['width']:.3g} wide, with an edge at every "
                "configured threshold, so the confusion matrices are exact. AUC is off by at most "
                f"{binning['auc_error']:.2g}; other figures from the scores take each bin at one value."
            ),
        )


def _about_reference(view: View, reference: ReferenceRows) -> str:
    origin = view.results["provenance"]
    if file := next((file["name"] for file in origin["files"] if file["role"] == "reference"), None):
        source = f"from {w.isolated(file)}"
    else:
        column, value = origin["config"]["split"]["column"], origin["config"]["reference"]["value"]
        source = f"where {w.isolated(column)} is {w.named(value)}"
    name = "" if reference["name"] == "reference" else f"{w.named(reference['name'])}: "
    dropped = f", after {w.count(reference['dropped'])} were dropped" if reference["dropped"] else ""
    text = f"{name}{view.rows(reference['rows'])} {source}{dropped}"
    if view.binary:
        text += f", {w.count(reference['class_counts'][view.results['classes'][1]])} of them {view.pos}"
    return f"{text}."


def _about_model(view: View, model: ModelResults) -> Cell:
    unseen = f"nothing here shows whether it was trained on these {view.row_plural}."
    own_split = view.results["provenance"]["config"].get("split", {}).get("column")
    sentences = [
        {
            "loaded": f"Its predictions were supplied; {unseen}",
            "saved": f"A saved {model['estimator']}, applied as it is; {unseen}",
            "fitted": f"{model['estimator']}, fitted with any preprocessing on the training "
            f"{view.row_plural} alone, and measured on {'your own' if own_split else 'a random'} holdout.",
        }[model["source"]]
    ]
    if model["own_labels"] and model["thresholds"]:
        sentences.append("Its own predicted labels are the operating point, not a threshold.")
    elif model["thresholds"]:
        first = model["thresholds"][0]
        tuned = _TUNED_ON.get(first.get("tuned_on", ""), "not tuned by this run").format(rows=view.row_plural)
        if "per" in first.get("rule", {}):
            sentences.append(f"The operating point is to flag the {view.threshold_name(first)}.")
        else:
            sentences.append(
                f"The threshold of the operating point is {view.threshold_name(first)}, {tuned}."
            )
    features = ""
    if names := model["features"]:
        shown = [*map(w.isolated, names[:_FEATURES]), *(["…"] if len(names) > _FEATURES else [])]
        features = f"{w.plural(len(names), 'feature')}: {', '.join(shown)}."
    return Cell(" ".join(sentences + model["notes"]), note=features)


def _distribution(view: View) -> Table:
    counts, shares, shown, cut = (
        view.results["class_counts"],
        view.results["data"]["class_shares"],
        view.results["classes"],
        "",
    )
    if len(shown) > TABLE_CLASSES:
        by_size = sorted(shown, key=lambda label: -counts[label])
        shown, cut = (
            by_size[:_ENDS] + by_size[-_ENDS:],
            f"These are the five largest and the five smallest of {len(shown):,}.",
        )
    scale = (0, max(shares.values()) or 1)
    rows = [
        Row(
            [
                t.typed(view.names[k]),
                t.count(counts[k]),
                Cell(w.percent(shares[k])),
                Cell("", style="bar", bar=t.along(shares[k], scale)),
            ]
        )
        for k in shown
    ]
    columns = t.headings(
        w.capital(view.noun), w.capital(view.row_plural), "Weighted share" if view.weighted else "Share", ""
    )
    return Table(f"{w.capital(view.noun)} distribution", columns, rows, "narrow compact", cut)
