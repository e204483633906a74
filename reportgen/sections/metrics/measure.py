"""Whether the result is too good to be true."""

from dataclasses import replace

from reportgen import wording as w
from reportgen.checks import Answer, Side, clear, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.vocabulary import Vocabulary

from . import LEAK

_NEARLY_PERFECT = 0.999
_SURELY_HIGH = 0.97  # where the interval must start, which a perfect result on a few rows does not reach


def measure(review: Review) -> None:
    for model in review.models:
        review.answer(LEAK, model, too_good(review.words, model))


def too_good(words: Vocabulary, model: ReviewedModel) -> Answer[str]:
    """Judged by a metric that a dominant class cannot carry, which is the evidence."""
    metrics = model.results["metrics"]
    name = "f1_micro" if words.multilabel else "balanced_accuracy"
    if words.binary and words.auc in metrics:
        name = words.auc
    if (value := metrics[name]["value"] or 0) < _NEARLY_PERFECT:
        return clear(name)
    if Side.of_interval(metrics[name], _SURELY_HIGH) is not Side.ABOVE:
        return unsure(name)
    return replace(
        raised(
            name,
            "alarm",
            f"The result is {'all but perfect' if value < 1 else 'perfect'}: {w.stated(name, metrics)}.",
            f"Check that no feature gives the answer away and that these {words.row_plural} were not "
            "trained on.",
        ),
        section="curves" if name == words.auc else "classes" if words.multilabel else "metrics",
    )
