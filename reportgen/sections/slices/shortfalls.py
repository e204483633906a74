"""Figures that are surely lower in a slice than in the rest. A sound model has them where slices differ."""

from reportgen.evaluation.measures import Decisions
from reportgen.stats.catalogue import named
from reportgen.stats.design import Design
from reportgen.stats.differences import Share, shortfall
from reportgen.stats.distributions import holm

from . import Weakness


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
