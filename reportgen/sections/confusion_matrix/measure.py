"""The commonest mistakes, and classes that are never the answer."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, Side, clear, raised
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.sections.mistakes.measure import measure as list_examples
from reportgen.stats import counts
from reportgen.stats.confusion import Confusion
from reportgen.vocabulary import Vocabulary

from . import NEVER_PREDICTED, ConfusedPair, Confusions

_CONFUSIONS = 20  # the most-confused pairs that are listed
_MISSED_BY_CHANCE = 5  # with fewer rows than this, even a sound model may never predict a class


def measure(review: Review) -> None:
    for model in review.models:
        model.record(Confusions(top_confusions=_top_confusions(model, model.classes)))
        review.answer(NEVER_PREDICTED, model, _never_predicted(review.words, model))
    list_examples(review)


def _top_confusions(model: Assessment, classes: list[str]) -> list[ConfusedPair]:
    table = model.decisions().outcomes
    if not isinstance(table, Confusion):
        return []
    actual, predicted = np.nonzero(table.matrix)
    mass = table.matrix[actual, predicted] * (actual != predicted)
    worst = [cell for cell in np.argsort(-mass, kind="stable")[:_CONFUSIONS] if mass[cell]]
    shares = counts.share(mass, table.matrix.sum(axis=1)[actual])
    return [
        {
            "actual": classes[actual[cell]],
            "predicted": classes[predicted[cell]],
            "count": model.scores.setting.amounts(mass[[cell]])[0],
            "share": float(shares[cell]),
        }
        for cell in worst
    ]


def _never_predicted(words: Vocabulary, model: ReviewedModel) -> Answer[list[str]]:
    """The evidence is the classes that occur but are never predicted."""
    by_class, threshold = model.results["per_class"], model.results["threshold"]
    never = [
        k for k, own in by_class.items() if own["support"] and own["metrics"]["precision"]["value"] is None
    ]
    if not never:
        return clear(never)
    one = len(never) == 1
    text = (
        f"{w.joined(map(words.name, never))} {'occurs but is' if one else 'occur but are'} never predicted"
        f"{'' if threshold is None else f' at threshold {w.threshold(threshold)}'}."
    )
    them, sizes = "it" if one else "them", words.results["data"]["effective_counts"]
    unranked = [
        k for k in never if Side.of_interval(by_class[k]["metrics"].get("roc_auc"), 0.5) is not Side.ABOVE
    ]
    if not unranked and words.results["task"] == "multiclass":
        action = f"The scores do rank {them} above chance, so a threshold for each class would find some."
        return raised(never, "note", text, action)
    if not unranked:
        return raised(never, "note", text, "Move the threshold to where the scores are.")
    if max(sizes[k] for k in unranked) < _MISSED_BY_CHANCE:
        return raised(never, "note", text, f"Evaluate on more rows of {them}, as this may be chance.")
    return raised(never, "alarm", text, f"Check that the model was trained on enough rows of {them}.")
