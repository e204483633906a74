"""A slice or a segment that is at fault, as results and in words."""

from typing import NamedTuple

from reportgen import wording as w
from reportgen.results import FaultResults, PartResults, number
from reportgen.stats.departures import Departure, Fault
from reportgen.stats.distributions import SMALLEST_P
from reportgen.vocabulary import Vocabulary

from .review import ReviewedModel


class Worded(NamedTuple):
    text: str  # a clause, to follow "Where …,"
    action: str


def fault_results(departure: Departure) -> FaultResults:
    assert departure.fault
    return FaultResults(
        kind=departure.fault.value,
        expected=departure.expected,
        offset=departure.offset,
        slope=number(departure.slope),
        p=max(departure.p, SMALLEST_P),
    )


def worded(words: Vocabulary, model: ReviewedModel, part: PartResults, departure: Departure) -> Worded:
    those = f"those {words.row_plural}"
    if departure.fault is Fault.WEAKER:
        return Worded(
            _ranking(words, model, part, departure),
            f"Check the model’s inputs for {those}; mend them, retrain, or do not use it there.",
        )
    if departure.fault is Fault.MISTAKES:
        observed, expected = w.apart(departure.observed, departure.expected, w.percent)
        scored = model.sample.output.scores is not None or model.sample.output.confidence is not None
        return Worded(
            f"{observed} of the {'labels' if words.multilabel else 'answers'} are wrong, against {expected} "
            f"elsewhere {'at the same confidence' if scored else f'in the same {words.nouns}'}",
            f"Read some of the mistakes there, then retrain, or do not use the model for {those}.",
        )
    # The stated rate is the plainer yardstick, but only where the other rows bear it out.
    as_stated = abs(departure.stated - departure.expected) < abs(departure.observed - departure.expected) / 2
    promised = departure.stated if as_stated else departure.expected
    observed, expected = w.apart(departure.observed, promised, w.percent)
    verb = "understates" if departure.fault is Fault.UNDERSTATED else "overstates"
    against = f"a stated {expected}" if as_stated else f"{expected} elsewhere at the same scores"
    return Worded(
        f"{words.subject} {verb} the chance of {words.pos}: the rate is {observed}, against {against}",
        f"Give the model what sets {those} apart, or recalibrate it for them.",
    )


def _ranking(words: Vocabulary, model: ReviewedModel, part: PartResults, departure: Departure) -> str:
    own, overall = part["metrics"][words.auc], model.results["metrics"][words.auc]["value"]
    if own["value"] is not None and overall is not None and own["value"] < overall:
        there, everywhere = w.against(words.auc, own, overall)
        return f"the scores rank less well: AUC is {there}, against {everywhere} on all {words.row_plural}"
    if departure.slope <= 0:
        return "the risk does not follow the scores"
    return f"the risk follows the scores only {w.percent(departure.slope, 0)} as steeply as elsewhere"
