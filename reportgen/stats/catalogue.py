"""Every metric's name, range, direction, formula and plain question. Tables, gates and docs read this."""

from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, Literal

from . import counts as c

Kind = Literal[
    "class",  # from one class's counts against the rest
    "overall",  # from all classes' counts
    "rows",  # a mean over multilabel rows
    "scores",  # from the scores, whatever the threshold
]


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    kind: Kind
    question: str  # {pos} and {neg} stand for the class names
    formula: c.Formula | None = None
    written: str = ""  # the formula for readers, in TN, FP, FN, TP, N and other metrics' {names}
    aliases: str = ""
    better: Literal["higher", "lower", "neither"] = "higher"
    range: tuple[float, float] = (0, 1)
    percent: bool = False
    proportion: bool = False  # a share of rows, whose interval is Wilson's
    undefined: str = "there are no rows"
    biased: bool = False  # so that no honest interval exists


def _share(*described: Any, **details: Any) -> Metric:
    return replace(Metric(*described, **details), percent=True, proportion=True)


_NO_POSITIVES = "no row belongs to the class"
_NO_NEGATIVES = "every row belongs to the class"
_ONE_CLASS = "only one class occurs"

# fmt: off
_METRICS = [
    _share("accuracy", "Accuracy", "overall", "How often is the answer right?",
           c.accuracy, "(TP + TN) / N"),
    _share("error_rate", "Error rate", "overall", "How often is the answer wrong?",
           c.error_rate, "(FP + FN) / N", "misclassification rate", "lower"),
    Metric("balanced_accuracy", "Balanced accuracy", "overall",
           "How often is it right, if every class counts the same?",
           c.balanced_accuracy, "({recall} + {specificity}) / 2", percent=True, undefined=_ONE_CLASS),
    _share("recall", "Recall", "class", "Of the rows that are {pos}, how many does it find?",
           c.recall, "TP / (TP + FN)", "sensitivity, true positive rate", undefined=_NO_POSITIVES),
    _share("specificity", "Specificity", "class", "Of the rows that are {neg}, how many does it clear?",
           c.specificity, "TN / (TN + FP)", "true negative rate", undefined=_NO_NEGATIVES),
    _share("fpr", "False positive rate", "class", "Of the rows that are {neg}, how many does it flag?",
           c.fpr, "FP / (TN + FP)", "FPR, 1 − specificity", "lower", undefined=_NO_NEGATIVES),
    _share("fnr", "False negative rate", "class", "Of the rows that are {pos}, how many does it miss?",
           c.fnr, "FN / (TP + FN)", "FNR, miss rate, 1 − recall", "lower", undefined=_NO_POSITIVES),
    _share("precision", "Precision", "class", "When it answers {pos}, how often is that right?",
           c.precision, "TP / (TP + FP)", "positive predictive value",
           undefined="the class is never predicted"),
    _share("npv", "Negative predictive value", "class", "When it answers {neg}, how often is that right?",
           c.npv, "TN / (TN + FN)", "NPV", undefined="the class is always predicted"),
    Metric("f1", "F1", "class", "How high are precision and recall together?",
           c.f1, "2 × TP / (2 × TP + FP + FN)", "harmonic mean of precision and recall",
           undefined="the class neither occurs nor is predicted"),
    Metric("mcc", "MCC", "overall", "How closely do the answers follow the truth, from −1 to 1?",
           c.mcc, "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
           "Matthews correlation", range=(-1, 1),
           undefined="only one class occurs, or only one is predicted"),
    Metric("kappa", "Kappa", "overall", "How much of the way from chance to perfect agreement does it go?",
           c.kappa, "2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
           "Cohen’s kappa", range=(-1, 1), undefined="only one class occurs and is predicted"),
    _share("alert_rate", "Alert rate", "class", "How many of all rows does it flag as {pos}?",
           c.alert_rate, "(TP + FP) / N", better="neither"),
    Metric("lr_positive", "Positive likelihood ratio", "class",
           "By what factor does a flag multiply the odds of {pos}?",
           c.lr_positive, "{recall} / {fpr}", "LR+", range=(0, inf),
           undefined="there is no false positive, or no positive row"),
    Metric("lr_negative", "Negative likelihood ratio", "class",
           "By what factor does the lack of a flag multiply the odds of {pos}?",
           c.lr_negative, "{fnr} / {specificity}", "LR−", "lower", range=(0, inf),
           undefined="there is no true negative, or no positive row"),
    Metric("net_benefit", "Net benefit", "class",
           "How many cases does it find per row, once false alarms are charged at the threshold’s odds?",
           written="(TP − FP × {t} / (1 − {t})) / N", range=(-inf, 1),
           undefined="at a threshold of 1 a false alarm costs infinitely much"),
    Metric("expected_cost", "Expected cost", "class", "What do its mistakes cost per row?",
           written="(FP × {false_positive} + FN × {false_negative}) / N", better="lower", range=(0, inf)),
    *(
        Metric(f"{name}_{average.__name__}", f"{average.__name__.capitalize()} {title}", "overall",
               f"What is {title} {how}?", average(formula), percent=name != "f1",
               undefined="no class occurs, or none is predicted")
        for average, how in (
            (c.macro, "if every class counts the same"),
            (c.micro, "with all classes’ counts added up"),
            (c.weighted, "if each class counts by its size"),
        )
        for name, title, formula in (
            ("precision", "precision", c.precision), ("recall", "recall", c.recall), ("f1", "F1", c.f1),
        )
    ),
    Metric("hamming_loss", "Hamming loss", "overall", "How many of the single yes-or-no answers are wrong?",
           c.hamming_loss, better="lower", percent=True),
    Metric("f1_samples", "F1 per row", "rows", "How well do a row’s predicted labels match its true ones?",
           undefined="no row has a true or a predicted label"),
    Metric("roc_auc", "ROC AUC", "scores", "How often does a random {pos} row outscore a random {neg} row?",
           aliases="c-statistic", undefined=_ONE_CLASS),
    Metric("average_precision", "Average precision", "scores",
           "What is precision, averaged over all recalls?",
           aliases="area under the precision-recall curve", undefined=_NO_POSITIVES),
    Metric("ks", "KS statistic", "scores", "How far apart do the two classes’ score distributions get?",
           aliases="Kolmogorov-Smirnov", undefined=_ONE_CLASS, biased=True),
    Metric("roc_auc_ovr", "One-vs-rest AUC", "scores", "How well does each class rank above all others?",
           undefined=_ONE_CLASS),
    Metric("roc_auc_ovr_weighted", "Weighted one-vs-rest AUC", "scores",
           "How well does each class rank above all others, counting classes by size?", undefined=_ONE_CLASS),
    Metric("roc_auc_ovo", "One-vs-one AUC", "scores", "How well is the average pair of classes told apart?",
           aliases="Hand and Till’s M", undefined=_ONE_CLASS),
    Metric("roc_auc_macro", "Macro AUC", "scores", "How well does the average label rank its rows?",
           undefined="no label is both present and absent"),
    Metric("average_precision_macro", "Macro average precision", "scores",
           "What is the average class’s average precision?", undefined="no class occurs"),
    _share("top_2_accuracy", "Top-2 accuracy", "scores",
           "How often is the truth among its two best answers?"),
    _share("top_5_accuracy", "Top-5 accuracy", "scores",
           "How often is the truth among its five best answers?"),
    Metric("log_loss", "Log loss", "scores", "How surprised are its probabilities by the truth?",
           written="mean of −ln(probability given to the true class)", aliases="cross-entropy",
           better="lower", range=(0, inf)),
    Metric("brier", "Brier score", "scores", "How far are its probabilities from what happened?",
           written="mean of (probability − outcome)²", better="lower", range=(0, 2)),
    Metric("ece", "Expected calibration error", "scores",
           "How far is the stated probability from the observed rate, on average?",
           aliases="ECE", better="lower", biased=True),
    Metric("calibration_slope", "Calibration slope", "scores",
           "Are its probabilities too extreme (below 1) or too timid (above 1)?",
           better="neither", range=(-inf, inf),
           undefined="the scores are constant or separate the outcomes completely"),
    Metric("calibration_intercept", "Calibration intercept", "scores",
           "Are its probabilities too high (below 0) or too low (above 0) overall?",
           better="neither", range=(-inf, inf), undefined="only one outcome occurs"),
]
# fmt: on

METRICS = {metric.name: metric for metric in _METRICS}


def named(names: str) -> list[Metric]:
    return [METRICS[name] for name in names.split()]


def net_benefit_at(threshold: float) -> Metric:
    if threshold >= 1:
        return replace(METRICS["net_benefit"], formula=lambda counts: counts.tp * float("nan"))
    worst = -threshold / (1 - threshold)
    return replace(
        METRICS["net_benefit"], formula=partial(c.net_benefit, threshold=threshold), range=(worst, 1)
    )


def expected_cost_at(false_positive: float, false_negative: float) -> Metric:
    formula = partial(c.expected_cost, false_positive=false_positive, false_negative=false_negative)
    return replace(METRICS["expected_cost"], formula=formula, range=(0, max(false_positive, false_negative)))


_AVERAGED = ("precision", "recall", "f1")
AVERAGES = [
    metric for metric in _METRICS if metric.kind == "overall" and metric.name.split("_")[0] in _AVERAGED
]
SINGLE_LABEL = named("accuracy error_rate balanced_accuracy mcc kappa") + AVERAGES
ACCURACY_AGAIN = ("precision_micro", "recall_micro", "f1_micro", "recall_weighted")  # with one label per row
PER_CLASS = named("precision recall specificity npv fpr fnr f1")
POSITIVE_CLASS = PER_CLASS + named("alert_rate lr_positive lr_negative")
