"""The model against the commonest answer."""

from reportgen import wording as w
from reportgen.checks import Answer, Side, clear, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import (
    DifferenceData,
    honest,
)
from reportgen.sections.curves.measure import direction
from reportgen.vocabulary import Vocabulary

from . import BEATS_BASELINE, IMBALANCE, Skill, VersusNull

_RARE = 0.12  # the smallest class as a share of the largest


def measure(review: Review) -> None:
    review.answer(IMBALANCE, None, _imbalance(review.words))
    for model in review.models:
        gap = review.baseline.versus(model)
        model.record(VersusNull(versus_null=gap))
        review.answer(BEATS_BASELINE, model, _beats_baseline(review, model, gap))


def _imbalance(words: Vocabulary) -> Answer[float]:
    """The evidence is the share of the rarest class."""
    shares = {label: share for label, share in words.results["data"]["class_shares"].items() if share}
    if words.multilabel or min(shares.values()) > _RARE * max(shares.values()):
        return clear(min(shares.values(), default=0.0))
    rarest = min(shares, key=shares.__getitem__)
    return raised(
        shares[rarest],
        "note",
        f"Only {w.percent(shares[rarest])} of the {'weighted ' * words.weighted}rows are "
        f"{words.name(rarest)}, so accuracy says little about them.",
        "Judge by each class’s recall and precision.",
    )


def _beats_baseline(review: Review, model: ReviewedModel, gap: DifferenceData) -> Answer[Skill]:
    metrics, null, ranked = honest(model.results), review.results["null_accuracy"], direction(model.results)
    related = _follows_truth(review, model)
    skill = Skill(Side.of_test(gap["difference"], gap["p"], review.alpha), ranked.overall, bool(related))
    if gap["p"] is None:
        return unsure(skill)
    if skill.accuracy is Side.ABOVE:
        return clear(skill)
    sure = skill.accuracy is Side.BELOW
    text = (
        f"{'Cross-fitted accuracy' if 'cross_fitted' in model.results else 'Accuracy'} "
        f"({w.value('accuracy', metrics['accuracy'])}) "
        f"{'is below' if sure else 'cannot be told from'} that of always giving the commonest answer "
        f"({w.value('accuracy', metrics['accuracy'] | {'value': null})}; {w.p_value(gap['p'])})."
    )
    if null == 1:
        text += " Every row has that answer, so no model can beat it here."
        return raised(skill, "caution", text, "Evaluate on rows whose answers differ.")
    if ranked.metric and skill.ranking is Side.ABOVE and not ranked.reversed_classes:
        if purpose := _threshold_purpose(review, model):
            text += f" That comes from the threshold, not the ranking: {purpose}."
            return raised(skill, "note", text, "Judge it by that, not by accuracy.")
        culprit, remedy = "The threshold", "Choose the threshold"
        if review.setting.task == "multiclass":
            culprit, remedy = "The rule that picks a class from the scores", "Give each class a threshold"
        elif model.results["threshold"] is None:
            culprit = "The threshold behind its predicted labels"
        text += (
            f" {culprit} is at fault, not the ranking: {w.stated(ranked.metric, metrics)} is above chance."
        )
        action = f"{remedy} by what each mistake costs, and judge by recall and precision."
        return raised(skill, "note", text, action)
    if related:
        text += f" Its answers do follow the truth, {related}."
        return raised(skill, "note", text, "Judge it by recall and precision.")
    action = "Improve the model." if sure else "Improve the model, or evaluate on more rows."
    return raised(skill, "alarm", text, action)


def _threshold_purpose(review: Review, model: ReviewedModel) -> str:
    """What the threshold achieves instead of accuracy, where the config says what it is for."""
    metrics, flat = honest(model.results), review.results["baseline"].get("lowest_cost")
    if Side.of_interval(metrics.get("expected_cost"), flat) is Side.BELOW:
        return f"{w.stated('expected_cost', metrics)} is below guessing’s {w.value('expected_cost', flat)}"
    rule = model.points[0].rule
    aim = rule.aim[0] if rule else None
    return (
        f"it was set for its {w.lower(aim)}, and gives {w.stated('recall', metrics)}"
        if aim and aim in metrics
        else ""
    )


def _follows_truth(review: Review, model: ReviewedModel) -> str:
    """The evidence in words; empty where there is none."""
    if not review.words.multilabel:
        metrics = honest(model.results)
        return f"with {w.stated('mcc', metrics)}" if Side.of_interval(metrics["mcc"], 0) is Side.ABOVE else ""
    labels = list(map(honest, model.results["per_class"].values()))
    told = sum(Side.of_interval(own["recall"], own["fpr"].get("high")) is Side.ABOVE for own in labels)
    return f"on {told} of {w.plural(len(labels), 'label')}" if 2 * told >= len(labels) else ""
