"""The worst mistakes, classes that are never the answer, and answers that are never the class."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import FEW_EVENTS, Answer, Side, clear, raised
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.labels import PLACEHOLDER
from reportgen.stats.confusion import Confusion
from reportgen.vocabulary import Vocabulary

from . import NEVER_PREDICTED, SWAPPED, UNKNOWN_ANSWERS, ConfusedPair, Confusions, Invalid
from .swaps import swapped

_CONFUSIONS = 20  # the most-confused pairs that are listed
_LOST = 0.5  # the share of a class from which a pair is listed however small the class
_MISSED_BY_CHANCE = 5  # with fewer rows than this, even a sound model may never predict a class
_USEFUL_AUC = 0.65  # a class whose interval ends below this is surely not picked out by its scores


def measure(review: Review) -> None:
    for model in review.models:
        model.record(Confusions(top_confusions=_top_confusions(model)))
        task, table = review.setting.task, model.decisions().outcomes
        labels_only = model.sample.output.scores is None
        if model.run.invalid_allowed and isinstance(table, Confusion):
            model.record(Invalid(invalid=review.setting.amounts(table.invalid)))
        review.answer(NEVER_PREDICTED, model, _never_predicted(review.words, model))
        # With one score, swapped classes show as scores that run the wrong way.
        if isinstance(table, Confusion) and (task == "multiclass" or labels_only):
            review.answer(SWAPPED, model, swapped(review, table))
        if model.run.source == "loaded" and (task == "multilabel" or (task == "multiclass" and labels_only)):
            review.answer(UNKNOWN_ANSWERS, model, _unknown_answers(review, model))


def _top_confusions(model: ReviewedModel) -> list[ConfusedPair]:
    """The commonest come first, and up to half the places are kept for those that take most of a class."""
    table = model.decisions().outcomes
    if not isinstance(table, Confusion):
        return []
    wrong = (table.answer != table.actual) & (table.answer >= 0)
    actual, predicted, mass = table.actual[wrong], table.answer[wrong], table.mass[wrong]
    shares = mass / table.counts[2:].sum(axis=0)[actual]
    by_count = np.argsort(-mass, kind="stable")
    lost = by_count[shares[by_count] >= _LOST][: _CONFUSIONS // 2]
    others = by_count[~np.isin(by_count, lost)][: _CONFUSIONS - len(lost)]
    return [
        ConfusedPair(
            actual=model.classes[actual[cell]],
            predicted=model.classes[predicted[cell]],
            count=model.scores.setting.amounts(mass[[cell]])[0],
            share=min(float(shares[cell]), 1.0),
        )
        for cell in by_count[np.isin(by_count, [*lost, *others])]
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
    aucs = {k: by_class[k]["metrics"].get("roc_auc") for k in never}
    unranked = [k for k, auc in aucs.items() if Side.of_interval(auc, 0.5) is not Side.ABOVE]
    if not unranked and words.results["task"] == "multiclass":
        action = f"The scores do rank {them} above chance, so a threshold for each class would find some."
        return raised(never, "note", text, action)
    if not unranked:
        return raised(never, "note", text, "Move the threshold to where the scores are.")
    for k in unranked:
        if sizes[k] >= _MISSED_BY_CHANCE and (
            not aucs[k] or Side.of_interval(aucs[k], _USEFUL_AUC) is Side.BELOW
        ):
            return raised(never, "alarm", text, f"Check that the model was trained on enough of {them}.")
    return Answer(
        "unsure",
        never,
        "note",
        text,
        f"Evaluate on {words.times_as_many(max(FEW_EVENTS / min(sizes[k] for k in unranked), 2))}, as this "
        "may be chance.",
    )


def _unknown_answers(review: Review, model: ReviewedModel) -> Answer[list[str]]:
    """The evidence is the answers that no row has as its class."""
    words, by_class = review.words, model.results["per_class"]
    given = {
        k: own["confusion"][0][1]
        for k, own in by_class.items()
        if not own["support"] and own["confusion"][0][1]
    }
    if not given:
        return clear([])
    one, amount, dataset = len(given) == 1, sum(given.values()), review.config.dataset
    if words.multilabel:
        how_often = f"predicted {w.plural(amount, 'time')}{', by weight,' if words.weighted else ''}"
        action = "Map them to true labels with model.labels, or remove them from the predictions."
    else:
        how_often = f"the answer for {words.mass(amount)}"
        action = "Map them to classes with model.labels, or count them as mistakes with model.invalid: wrong."
    text = (
        f"{w.joined(map(words.name, given))} {'is' if one else 'are'} {how_often} but never "
        f"{'a true label' if words.multilabel else 'the true class'}, and "
        f"{'counts' if one else 'each counts'} as a {words.noun} with an F1 of 0 in the macro averages."
    )
    declared = dataset.classes or PLACEHOLDER in dataset.target or model.sample.output.scores is not None
    # Where a class occurs only once or twice, others are likely to be absent by chance.
    if declared or any(0 < rows <= 2 for rows in review.results["class_counts"].values()):
        return raised(list(given), "note", text, "Judge by the weighted averages.")
    return raised(list(given), "caution", text, action)
