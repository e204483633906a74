"""The figures within each slice, and which slices are surely weaker than the rest."""

from typing import Any

from reportgen import wording as w
from reportgen.checks import ALPHA, NOTICEABLE, Answer, clear, not_checked, raised
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.measures import Decisions
from reportgen.evaluation.partitions import Partition
from reportgen.evaluation.review import Review
from reportgen.progress import tracked
from reportgen.results import (
    honest,
)
from reportgen.stats.arrays import sums
from reportgen.stats.catalogue import METRICS, named
from reportgen.stats.design import Design
from reportgen.stats.differences import Share, shortfall
from reportgen.stats.distributions import holm

from . import WEAK_SLICE, Slice, Sliced, Weakness

_MATRIX_CLASSES = 100  # with more, a slice's results leave its confusion matrix out


def measure(review: Review) -> None:
    for model in review.models:
        if not review.slicings:
            review.answer(WEAK_SLICE, model, not_checked("Name columns under slices."))
            continue
        slices = _slices(model, review.slicings)
        model.record(Sliced(slices=slices))
        review.answer(WEAK_SLICE, model, _weak_slice(slices))


def _slices(model: Assessment, slicings: dict[str, Partition]) -> dict[str, dict[str, Slice]]:
    setting, whole = model.scores.setting, model.honest_decisions()
    found: dict[str, dict[str, Slice]] = {name: {} for name in slicings}
    entries, parts = [], []
    everything = [
        (name, label, rows) for name, slices in slicings.items() for label, rows in slices.parts.items()
    ]
    for name, label, rows in tracked(f"Slicing {model.name}", everything):
        part = model.take(rows)
        entry: Any = {"rows": part.sample.design.rows}
        if setting.task == "binary":
            entry["events"] = int(sums(part.sample.truth, 2, part.sample.design.count)[1])
        entry |= part.measurement(with_scores=True)
        if setting.classes > _MATRIX_CLASSES:
            del entry["confusion"]
        found[name][label] = entry | {"weak": []}
        if len(slicings[name].parts) > 1 and (decisions := part.honest_decisions()):
            entries.append(found[name][label])
            parts.append(tested_shares(decisions))
    if whole:
        for index, weakness in weaknesses(parts, tested_shares(whole), whole.sample.design):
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
                name, own = test["metric"], honest(entry)[test["metric"]]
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
