"""Paired differences between models."""

from itertools import combinations

from reportgen.evaluation.review import Review
from reportgen.progress import tracked
from reportgen.results import Comparison, difference_data
from reportgen.stats.catalogue import named
from reportgen.stats.differences import paired, remembering
from reportgen.stats.distributions import holm

COMPARED = {
    "binary": (
        "accuracy recall specificity precision f1 expected_cost roc_auc average_precision log_loss brier"
    ),
    "multiclass": "accuracy balanced_accuracy f1_macro mcc roc_auc_ovr log_loss brier",
    "multilabel": "accuracy hamming_loss f1_macro f1_micro roc_auc_macro average_precision_macro",
}


def measure(review: Review) -> None:
    models = review.models
    pairs = list(combinations(range(len(models)), 2))
    if not pairs:
        return
    found: list[Comparison] = [{"a": models[a].name, "b": models[b].name, "metrics": {}} for a, b in pairs]
    design, estimates = models[0].sample.design, [model.honest() | model.scores.metrics for model in models]
    for metric in tracked("Comparing the models", named(COMPARED[models[0].scores.setting.task])):
        each = {
            index: remembering(own[metric.name]) for index, own in enumerate(estimates) if metric.name in own
        }
        for (a, b), entry in zip(pairs, found):
            if a in each and b in each:
                entry["metrics"][metric.name] = difference_data(paired(metric, each[a], each[b], design)) | {
                    "p_holm": None
                }
    tested = [result for entry in found for result in entry["metrics"].values() if result["p"] is not None]
    for result, adjusted in zip(tested, holm([result["p"] or 0.0 for result in tested])):
        result["p_holm"] = adjusted
    review.results["comparisons"] = found
