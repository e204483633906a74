"""The figures within each slice, and which slices are surely weaker than the rest."""

from reportgen import wording as w
from reportgen.checks import ALPHA, NOTICEABLE, Answer, clear, not_checked, raised
from reportgen.evaluation.measures import Decisions
from reportgen.evaluation.partitions import POOL, Partition
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.stats.catalogue import METRICS, named
from reportgen.stats.design import Design
from reportgen.stats.differences import Share, shortfall
from reportgen.stats.distributions import holm

from . import WEAK_SLICE, Slice, Sliced, Weakness


def measure(review: Review) -> None:
    for model in review.models:
        if not review.slicings:
            review.answer(WEAK_SLICE, model, not_checked("Name columns under slices."))
            continue
        slices = _slices(model, review.slicings)
        model.record(Sliced(slices=slices))
        review.answer(WEAK_SLICE, model, _weak_slice(slices))


def _slices(model: ReviewedModel, slicings: dict[str, Partition]) -> dict[str, dict[str, Slice]]:
    found: dict[str, dict[str, Slice]] = {}
    entries: list[Slice] = []
    parts = []
    for name, partition in slicings.items():
        found[name] = {label: {**part, "weak": []} for label, part in model.parts(partition).items()}
        if len(partition.parts) > 1:
            entries += found[name].values()
            parts += [tested_shares(model.take(rows).decisions()) for rows in partition.parts.values()]
        if partition.withheld:
            found[name].setdefault(POOL, Slice(rows=partition.withheld, metrics={}, weak=[]))
    for index, weakness in weaknesses(parts, tested_shares(model.decisions()), model.sample.design):
        entries[index]["weak"].append(weakness)
    return found


def tested_shares(decisions: Decisions) -> dict[str, Share]:
    """With two classes each is tested alone, so that a slice's class mix is no fault."""
    if decisions.setting.task != "binary":
        return {"accuracy": Share.of(decisions.metrics["accuracy"], decisions.sample.design.total)}
    tn, fp, fn, tp = decisions.outcomes.counts[:, 1]
    estimates = decisions.outcomes.per_class(named("recall specificity"), only=1)[0]
    return {name: Share.of(e, mass) for (name, e), mass in zip(estimates.items(), (tp + fn, tn + fp))}


def weaknesses(
    parts: list[dict[str, Share]], whole: dict[str, Share], design: Design
) -> list[tuple[int, Weakness]]:
    """The shortfalls that survive Holm's adjustment over all parts, each with its part's position."""
    tests = [
        (index, metric, *test)
        for index, part in enumerate(parts)
        for metric, share in part.items()
        if (test := shortfall(share, whole[metric], design))
    ]
    return [
        (index, {"metric": metric, "rest": rest, "p_holm": adjusted})
        for (index, metric, rest, _), adjusted in zip(tests, holm([p for *_, p in tests]))
        if adjusted <= 1 - design.level
    ]


def _weak_slice(slicings: dict[str, dict[str, Slice]]) -> Answer[list[tuple[str, str]]]:
    """The evidence is each weak slice, by its entry and its value."""
    weak, places = [], []
    for column, slices in slicings.items():
        for label, entry in slices.items():
            places += [(column, label)] if entry["weak"] else []
            for test in entry["weak"]:
                name, own = test["metric"], entry["metrics"][test["metric"]]
                gap = test["rest"] - (own["value"] or 0)
                text = (
                    f"{METRICS[name].title} is {w.value(name, own)} where {column} is {w.named(label)}, "
                    f"against {w.value(name, own | {'value': test['rest']})} in the rest."
                )
                weak.append((gap >= NOTICEABLE and test["p_holm"] <= ALPHA, gap, text))
    if not weak:
        return clear(places)
    alarming, _, text = max(weak)
    if more := len(weak) - 1:
        text += (
            f" {w.plural(more, 'other shortfall', 'other shortfalls')} in a slice "
            f"{'is' if more == 1 else 'are'} beyond chance too."
        )
    action = "Decide whether that is acceptable for those rows, or mend it before release."
    return raised(places, "alarm" if alarming else "note", text, action)
