"""The model against answers that never change."""

from reportgen import wording as w
from reportgen.checks import FEW_EVENTS, Answer, Side, clear, raised, unsure
from reportgen.evaluation.headline import RARE
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import (
    DifferenceData,
    difference_data,
)
from reportgen.sections.curves.measure import direction
from reportgen.stats.catalogue import METRICS
from reportgen.vocabulary import Vocabulary

from . import BEATS_BASELINE, IMBALANCE, Skill, VersusNull

# An interval that ends below these rules out a useful model.
_USEFUL_AUC, _USEFUL_MCC = 0.62, 0.2


def measure(review: Review) -> None:
    review.answer(IMBALANCE, None, _imbalance(review.words))
    for model in review.models:
        gap = difference_data(review.baseline.versus(model, METRICS["accuracy"]))
        model.record(VersusNull(versus_null=gap))
        review.answer(BEATS_BASELINE, model, _beats_baseline(review, model, gap))


def _imbalance(words: Vocabulary) -> Answer[float]:
    """The evidence is the share of the rarest class."""
    shares = {label: share for label, share in words.results["data"]["class_shares"].items() if share}
    if words.multilabel or min(shares.values()) > RARE * max(shares.values()):
        return clear(min(shares.values(), default=0.0))
    rarest = min(shares, key=shares.__getitem__)
    return raised(
        shares[rarest],
        "note",
        f"Only {w.percent(shares[rarest])} of the {'weighted ' if words.weighted else ''}{words.row_plural} "
        f"are {words.name(rarest)}, so accuracy says little about them.",
        "Judge by each class’s recall and precision.",
    )


def _beats_baseline(review: Review, model: ReviewedModel, gap: DifferenceData) -> Answer[Skill]:
    """Accuracy that is no better than guessing is an alarm only where a useful model is ruled out."""
    words, metrics, null = review.words, model.results["metrics"], review.results["null_accuracy"]
    ranked, related = direction(words, model.results), _follows_truth(words, model)
    accuracy = Side.of_difference(gap, review.alpha)
    skill = Skill(accuracy, ranked.overall, _primary(review, model), bool(related))
    if gap["p"] is None:
        return unsure(skill)
    if accuracy is Side.ABOVE:
        return clear(skill)
    own, guessed = w.against("accuracy", metrics["accuracy"], null)
    text = (
        f"Accuracy ({own}) {'is below' if accuracy is Side.BELOW else 'cannot be told from'} that of always "
        f"giving the commonest answer ({guessed}; {w.p_value(gap['p'])})."
    )
    if null == 1:
        text += f" Every {words.row} has that answer, so no model can beat it here."
        return Answer("unsure", skill, "note", text, f"Evaluate on {words.row_plural} whose answers differ.")
    if skill.ranking is Side.ABOVE and not ranked.reversed_classes:
        reason, action = _why_not_the_ranking(review, model)
        return raised(skill, "note", f"{text} {reason}", action)
    if related:
        return raised(
            skill,
            "note",
            f"{text} Its answers do follow the truth, {related}.",
            "Judge it by recall and precision.",
        )
    if _surely_useless(words, model):
        return raised(skill, "alarm", text, "Improve the model.")
    enough = words.times_as_many(factor) if (factor := _growth(words, model)) else f"more {words.row_plural}"
    action = f"Evaluate on {enough}, since these can neither show a useful model nor rule one out."
    return Answer("unsure", skill, "note", text, action)


def _primary(review: Review, model: ReviewedModel) -> Side:
    metric = METRICS[review.words.primary]
    if metric.name not in model.results["metrics"] or metric.name not in review.results["baseline"]["best"]:
        return Side.UNSURE
    gap = difference_data(review.baseline.versus(model, metric))
    return Side.of_difference(gap, review.alpha).times(metric.sign)


def _surely_useless(words: Vocabulary, model: ReviewedModel) -> bool:
    metrics = model.results["metrics"]
    if words.auc in metrics:
        return Side.of_interval(metrics[words.auc], _USEFUL_AUC) is Side.BELOW
    if not words.multilabel and metrics["mcc"]["value"] is not None:
        return Side.of_interval(metrics["mcc"], _USEFUL_MCC) is Side.BELOW
    return sorted(words.results["data"]["effective_counts"].values())[-2] >= FEW_EVENTS


def _growth(words: Vocabulary, model: ReviewedModel) -> float | None:
    """By what factor the rows must grow for an interval to part chance from a useful model."""
    name, gap = (
        (words.auc, _USEFUL_AUC - 0.5) if words.auc in model.results["metrics"] else ("mcc", _USEFUL_MCC)
    )
    own = model.estimate(name)
    return max(((own.high - own.low) / gap) ** 2, 1.2) if own and own.method else None


def _why_not_the_ranking(review: Review, model: ReviewedModel) -> tuple[str, str]:
    """Why a model that ranks well is no more accurate than guessing, and what to do."""
    metrics, rule, ranking = model.results["metrics"], model.points[0].rule, review.words.auc
    start = "That comes from the threshold, not the ranking"
    if "expected_cost" in metrics:
        return (
            f"{start}: {w.stated(ranking, metrics)} is above chance.",
            "Judge it by its cost, not by accuracy.",
        )
    if rule:
        return f"{start}: it was tuned for another aim.", "Judge it by that aim, not by accuracy."
    if review.words.binary and model.points[0].threshold not in (None, 0.5):  # someone chose it
        return f"{start}: {w.stated(ranking, metrics)} is above chance.", "Judge it by recall and precision."
    culprit, remedy = "The threshold", "Choose the threshold"
    if review.setting.task == "multiclass":
        culprit, remedy = "The rule that picks a class from the scores", "Give each class a threshold"
    elif model.results["own_labels"]:
        culprit = "The threshold behind its predicted labels"
    return (
        f"{culprit} is at fault, not the ranking: {w.stated(ranking, metrics)} is above chance.",
        f"{remedy} by what each mistake costs, and judge by recall and precision.",
    )


def _follows_truth(words: Vocabulary, model: ReviewedModel) -> str:
    """The evidence in words; empty where there is none."""
    if not words.multilabel:
        metrics = model.results["metrics"]
        return f"with {w.stated('mcc', metrics)}" if Side.of_interval(metrics["mcc"], 0) is Side.ABOVE else ""
    labels = [own["metrics"] for own in model.results["per_class"].values()]
    told = sum(Side.of_interval(own["recall"], own["fpr"].get("high")) is Side.ABOVE for own in labels)
    return f"on {told} of {w.plural(len(labels), 'label')}" if 2 * told >= len(labels) else ""
