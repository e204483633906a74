"""Every metric. A formula of the counts needs nothing but its entry here to be measured, shown and gated."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from . import counts as c
from . import guessing
from .metric import In, Kind, Metric, Task

_ONE_LABEL: tuple[Task, ...] = ("binary", "multiclass")
_MORE: tuple[Task, ...] = ("multiclass", "multilabel")
_ANY: tuple[Task, ...] = ("binary", "multiclass", "multilabel")
_DECISION = In.CONSTANTS | In.METRICS | In.THRESHOLDS | In.EXPLORER | In.COMPARISON | In.HEADLINE
_SUMMARY = In.HEADLINE | In.COMPARISON | In.PARTS
_GRADE: dict[str, Any] = {"tasks": ("multiclass",), "needs": "dataset.ordered", "tables": In.GRADES}
_NO_POSITIVES = "no row belongs to the class"
_NO_NEGATIVES = "every row belongs to the class"
_ONE_CLASS = "only one class occurs"


def _share(*described: Any, **traits: Any) -> Metric:
    return replace(Metric(*described, **traits), percent=True, proportion=True)


def _auc(name: str, title: str, question: str, **traits: Any) -> Metric:
    return Metric(name, title, "scores", question, no_skill=0.5, **{"undefined": _ONE_CLASS, **traits})


def _averages(base: str, title: str, formula: c.Formula, **traits: dict[str, Any]) -> Iterator[Metric]:
    """`traits` holds those of the macro, the weighted and the micro average."""
    for how, average, meaning in (
        ("macro", c.macro, "if every class counts the same"),
        ("weighted", c.weighted, "if each class counts by its size"),
        ("micro", c.micro, "with all classes’ counts added up"),
    ):
        own: dict[str, Any] = {"average": how, "is_accuracy": how == "micro", **traits.get(how, {})}
        yield Metric(
            f"{base}_{how}",
            f"{how.capitalize()} {title}",
            "overall",
            f"What is {title} {meaning}?",
            average(formula),
            tasks=_ANY,
            base=base,
            percent=formula is not c.f1,
            undefined="no class occurs, or none is predicted",
            tables=In.AVERAGES,
            **own,
        )


# fmt: off
_METRICS = [
    _share("accuracy", "Accuracy", "overall", "How often is the answer right?",
           c.accuracy, "({TP} + {TN}) / {N}", "{right} / {N}", tasks=_ANY, paired_test="McNemar",
           tables=_DECISION, with_more=In.PARTS, priority=3),
    _share("error_rate", "Error rate", "overall", "How often is the answer wrong?",
           c.error_rate, "({FP} + {FN}) / {N}", "{wrong} / {N}", "misclassification rate", tasks=_ANY,
           better="lower", paired_test="McNemar", tables=In.METRICS),
    Metric("balanced_accuracy", "Balanced accuracy", "overall",
           "How often is it right, if every class counts the same?",
           c.balanced_accuracy, "({recall} + {specificity}) / 2", "({recalls}) / {classes}", tasks=_ONE_LABEL,
           follows_accuracy=True, percent=True, undefined=_ONE_CLASS,
           tables=In.CONSTANTS | In.METRICS, with_more=In.HEADLINE | In.COMPARISON, priority=4),
    _share("recall", "Recall", "class", "Of the {rows} that are {pos}, how many does it find?",
           c.recall, "{TP} / ({TP} + {FN})", aliases="sensitivity, true positive rate", per_class=True,
           undefined=_NO_POSITIVES, trivial=True, tables=_DECISION | In.PARTS | In.CLASSES | In.BUDGETS,
           priority=4),
    _share("specificity", "Specificity", "class", "Of the {rows} that are {neg}, how many does it clear?",
           c.specificity, "{TN} / ({TN} + {FP})", aliases="true negative rate", per_class=True,
           undefined=_NO_NEGATIVES, trivial=True, tables=_DECISION | In.PARTS, priority=6),
    _share("fpr", "False positive rate", "class", "Of the {rows} that are {neg}, how many does it flag?",
           c.fpr, "{FP} / ({TN} + {FP})", aliases="FPR, 1 − specificity", per_class=True, better="lower",
           undefined=_NO_NEGATIVES, trivial=True, tables=In.METRICS | In.EXPLORER),
    _share("fnr", "False negative rate", "class", "Of the {rows} that are {pos}, how many does it miss?",
           c.fnr, "{FN} / ({TP} + {FN})", aliases="FNR, miss rate, 1 − recall", per_class=True,
           better="lower", undefined=_NO_POSITIVES, trivial=True, tables=In.METRICS),
    _share("precision", "Precision", "class", "When it answers {pos}, how often is that right?",
           c.precision, "{TP} / ({TP} + {FP})", aliases="positive predictive value", per_class=True,
           undefined="the class is never predicted",
           tables=_DECISION | In.PARTS | In.CLASSES | In.PREVALENCE | In.BUDGETS, priority=5),
    _share("npv", "Negative predictive value", "class", "When it answers {neg}, how often is that right?",
           c.npv, "{TN} / ({TN} + {FN})", aliases="NPV", per_class=True,
           undefined="the class is always predicted",
           tables=In.CONSTANTS | In.METRICS | In.EXPLORER | In.PREVALENCE),
    Metric("f1", "F1", "class", "How high are precision and recall together?",
           c.f1, "2 × {TP} / (2 × {TP} + {FP} + {FN})", aliases="harmonic mean of precision and recall",
           per_class=True, undefined="the class neither occurs nor is predicted",
           tables=_DECISION | In.CLASSES, priority=7),
    Metric("mcc", "MCC", "overall", "How closely do the answers follow the truth, from −1 to 1?", c.mcc,
           "({TP} × {TN} − {FP} × {FN}) / √(({TP} + {FP}) × ({TP} + {FN}) × ({TN} + {FP}) × ({TN} + {FN}))",
           "({right} × {N} − {ΣAP}) / √(({N}² − {ΣA²}) × ({N}² − {ΣP²}))", "Matthews correlation",
           tasks=_ONE_LABEL, range=(-1, 1), undefined="only one class occurs, or only one is predicted",
           no_skill=0, tables=In.METRICS | In.EXPLORER, with_more=In.COMPARISON),
    Metric("kappa", "Kappa", "overall", "How much of the way from chance to perfect agreement does it go?",
           c.kappa,
           "2 × ({TP} × {TN} − {FP} × {FN}) / (({TP} + {FP}) × ({FP} + {TN}) + ({TP} + {FN}) × ({FN} "
"+ {TN}))",
           "({right} × {N} − {ΣAP}) / ({N}² − {ΣAP})", "Cohen’s kappa", tasks=_ONE_LABEL,
           follows_accuracy=True, range=(-1, 1), undefined="only one class occurs and is predicted",
           no_skill=0, tables=In.METRICS, with_more=In.HEADLINE | In.CONSTANTS, priority=6),
    _share("alert_rate", "Alert rate", "class", "How many of all {rows} does it flag as {pos}?",
           c.alert_rate, "({TP} + {FP}) / {N}", better="neither", trivial=True,
           tables=In.METRICS | In.EXPLORER | In.PREVALENCE),
    Metric("lr_positive", "Positive likelihood ratio", "class",
           "By what factor does a flag multiply the odds of {pos}?",
           c.lr_positive, "{recall} / {fpr}", aliases="LR+", range=(0, inf),
           undefined="there is no false positive, or no positive row", no_skill=1, tables=In.METRICS),
    Metric("lr_negative", "Negative likelihood ratio", "class",
           "By what factor does the lack of a flag multiply the odds of {pos}?",
           c.lr_negative, "{fnr} / {specificity}", aliases="LR−", better="lower", range=(0, inf),
           undefined="there is no true negative, or no positive row", no_skill=1, tables=In.METRICS),
    Metric("net_benefit", "Net benefit", "class",
           "How many cases does it find per {row}, once false alarms are charged at the threshold’s odds?",
           written="({TP} − {FP} × {threshold} / (1 − {threshold})) / {N}", range=(-inf, 1),
           undefined="at a threshold of 1 a false alarm costs infinitely much",
           tables=In.METRICS | In.THRESHOLDS),
    Metric("expected_cost", "Expected cost", "class", "What do its mistakes cost per {row}?",
           written="({FP} × {false_positive} + {FN} × {false_negative}) / {N}",
           written_for_more="mean of the cost of each answer",
           tasks=_ONE_LABEL, needs="costs", better="lower", range=(0, inf), tables=_DECISION, priority=2),
    _share("invalid_rate", "Invalid answers", "rows", "How often is its answer empty, or not a class?",
           tasks=_ONE_LABEL, needs="invalid: wrong to the model", better="lower", trivial=True,
           tables=In.METRICS | In.HEADLINE, priority=4),
    Metric("amount_recall", "Amount caught", "rows",
           "Of the amount on the {rows} that are {pos}, how much does it find?",
           needs="a column to the cost of a miss", percent=True, undefined="no positive row has an amount",
           trivial=True, tables=In.METRICS | In.THRESHOLDS | In.BUDGETS),
    Metric("kappa_quadratic", "Quadratic kappa", "rows",
           "How far beyond chance does it agree, if a mistake weighs its distance squared?",
           aliases="weighted kappa", **_GRADE, range=(-1, 1),
           undefined="only one grade occurs and is predicted", no_skill=0, with_more=_SUMMARY, priority=0),
    Metric("mae", "Mean distance", "rows", "How many grades off is it, on average?",
           aliases="mean absolute error", **_GRADE, better="lower", range=(0, inf),
           with_more=In.HEADLINE | In.COMPARISON, priority=4),
    _share("within_one", "Within one grade", "rows", "How often is it at most one grade off?", **_GRADE),
    _share("over_rate", "Graded too high", "rows", "How often is its grade above the truth?",
           **_GRADE, better="lower", trivial=True),
    _share("under_rate", "Graded too low", "rows", "How often is its grade below the truth?",
           **_GRADE, better="lower", trivial=True),
    _share("coverage", "Share accepted", "section", "How many of its answers need no person?",
           tasks=_ANY, needs="accept"),
    _share("accepted_accuracy", "Accuracy of those accepted", "section",
           "How often is an accepted answer right?", tasks=_ANY, needs="accept",
           undefined="none is accepted"),
    *_averages("precision", "precision", c.precision,
               macro={"with_more": In.CONSTANTS}, micro={"with_more": In.THRESHOLDS}),
    *_averages("recall", "recall", c.recall,
               macro={"with_more": In.CONSTANTS}, micro={"with_more": In.THRESHOLDS},
               weighted={"is_accuracy": True}),
    *_averages("f1", "F1", c.f1,
               macro={"with_more": _SUMMARY | In.CONSTANTS | In.THRESHOLDS, "priority": 5},
               micro={"with_more": In.HEADLINE | In.COMPARISON | In.THRESHOLDS, "priority": 6}),
    Metric("hamming_loss", "Hamming loss", "overall", "How many of the single yes-or-no answers are wrong?",
           c.hamming_loss, written_for_more="({FP} + {FN}) / ({N} × {labels})", proper_noun=True,
           tasks=("multilabel",), better="lower", percent=True, tables=_DECISION, priority=7),
    Metric("f1_samples", "F1 per row", "rows", ("How well do one {row}’s predicted labels match its "
"true ones?"),
           written_for_more="mean of each one’s own F1", tasks=("multilabel",),
           undefined="no row has a true or a predicted label", tables=In.METRICS),
    _auc("roc_auc", "ROC AUC", "How often does a random {pos} {row} {outscore} a random {neg} {row}?",
         aliases="c-statistic", per_class=True, paired_test="DeLong",
         tables=_SUMMARY | In.RANKING, with_more=In.CLASSES, priority=1),
    Metric("gini", "Gini", "scores", "How far is its AUC on the way from chance (0) to perfect (1)?",
           aliases="2 × AUC − 1, accuracy ratio", proper_noun=True, range=(-1, 1), paired_test="DeLong",
           undefined=_ONE_CLASS, no_skill=0, tables=In.RANKING),
    Metric("average_precision", "Average precision", "scores",
           "What is precision, averaged over all recalls?",
           aliases="area under the precision-recall curve", per_class=True, undefined=_NO_POSITIVES,
           of_shares=guessing.prevalence, tables=In.RANKING | In.COMPARISON, with_more=In.CLASSES),
    Metric("ks", "KS statistic", "scores", "How far apart do the two classes’ score distributions get?",
           aliases="Kolmogorov-Smirnov", undefined=_ONE_CLASS, biased=True, no_skill=0, tables=In.RANKING),
    _auc("roc_auc_ovr", "One-vs-rest AUC", "How well does each class rank above all others?",
         tasks=("multiclass",), base="roc_auc", average="macro", tables=_SUMMARY | In.RANKING, priority=1),
    _auc("roc_auc_ovr_weighted", "Weighted one-vs-rest AUC",
         "How well does each class rank above all others, counting classes by size?",
         tasks=("multiclass",), base="roc_auc", average="weighted", tables=In.RANKING),
    _auc("roc_auc_ovo", "One-vs-one AUC", "How well is the average pair of classes told apart?",
         aliases="Hand and Till’s M", tasks=("multiclass",), base="roc_auc", tables=In.RANKING),
    _auc("roc_auc_macro", "Macro AUC", "How well does the average label rank its {rows}?",
         tasks=("multilabel",), base="roc_auc", average="macro",
         undefined="no label is both present and absent", tables=_SUMMARY | In.RANKING, priority=1),
    Metric("average_precision_macro", "Macro average precision", "scores",
           "What is the average class’s average precision?", tasks=_MORE, base="average_precision",
           average="macro", undefined="no class occurs", of_shares=guessing.mean_prevalence,
           tables=In.RANKING | In.COMPARISON),
    *(
        _share(f"top_{k}_accuracy", f"Top-{k} accuracy", "scores",
               f"How often is the truth among its {word} best answers?",
               written_for_more=f"share with the truth in the top {k}", tasks=("multiclass",),
               of_shares=partial(guessing.top_k, k=k), tables=In.METRICS)
        for k, word in ((2, "two"), (5, "five"))
    ),
    Metric("log_loss", "Log loss", "scores", "How surprised are its probabilities by the truth?", None,
           "mean of −ln(probability given to the truth)", "mean of −ln(probability given to the true class)",
           aliases="cross-entropy",
           tasks=_ONE_LABEL, better="lower", range=(0, inf), of_shares=guessing.log_loss,
           tables=In.METRICS | In.COMPARISON, with_more=In.HEADLINE, priority=8),
    Metric("brier", "Brier score", "scores", "How far are its probabilities from what happened?", None,
           "mean of (probability − outcome)²", "mean of (probability − outcome)², summed over classes",
           proper_noun=True, tasks=_ONE_LABEL, better="lower", range=(0, 2), of_shares=guessing.brier,
           tables=In.METRICS | In.COMPARISON),
    Metric("oe_ratio", "Observed over expected", "scores",
           "How many events happen for each one that its probabilities add up to?",
           aliases="O/E", per_class=True, better="neither", range=(0, inf),
           undefined="every probability is 0", no_skill=1, ideal=1, tables=In.CALIBRATION),
    Metric("calibration_slope", "Calibration slope", "scores",
           "Are its probabilities too extreme (below 1) or too timid (above 1)?",
           tasks=_ONE_LABEL, better="neither", range=(-inf, inf),
           undefined="the scores are constant or separate the outcomes completely",
           ideal=1, tables=In.CALIBRATION),
    Metric("calibration_intercept", "Calibration intercept", "scores",
           "Are its probabilities too high (below 0) or too low (above 0) overall?",
           tasks=_ONE_LABEL, better="neither", range=(-inf, inf), undefined="only one outcome occurs",
           ideal=0, tables=In.CALIBRATION),
    Metric("ece", "Expected calibration error", "scores",
           "How far is the stated probability from the observed rate, on average?",
           aliases="ECE", tasks=_ONE_LABEL, better="lower", biased=True, ideal=0, tables=In.CALIBRATION),
    Metric("psi", "Population stability index", "section",
           "How far have its scores moved from the reference?", aliases="PSI",
           tasks=_ANY, needs="reference", better="lower", range=(0, inf), biased=True),
    Metric("favourable_ratio", "Favourable ratio", "section",
           "How often does a group get the favourable answer, against the group that it is held to?",
           tasks=_ONE_LABEL, needs="fairness", compares="favourable_rate", better="neither", range=(0, inf),
           undefined="the group that it is held to never gets the favourable answer", ideal=1),
    *(
        Metric(f"{rate}_gap", f"{title} gap", "section",
               f"By how much is a group’s {title.lower()} above that of the group that it is held to?",
               tasks=_ONE_LABEL, needs="fairness", compares=rate, better="neither", range=(-1, 1),
               percent=True, ideal=0)
        for rate, title in (("recall", "Recall"), ("fpr", "False positive rate"), ("precision", "Precision"))
    ),
]
# fmt: on

METRICS = {metric.name: metric for metric in _METRICS}


def named(names: str) -> list[Metric]:
    return [METRICS[name] for name in names.split()]


def formulas(kind: Kind, task: str) -> list[Metric]:
    """The metrics of this kind that a task has and that the counts alone give."""
    return [
        metric
        for metric in METRICS.values()
        if metric.kind == kind and task in metric.tasks and metric.formula
    ]


def in_table(table: In, task: str) -> list[Metric]:
    """With one label per row, an average that only repeats accuracy stands among the averages alone."""
    repeats = task != "multilabel" and table is not In.AVERAGES
    return [m for m in METRICS.values() if m.stands_in(table, task) and not (repeats and m.is_accuracy)]


def auc_of(task: str) -> str:
    """The name of the AUC by which a task is judged."""
    return next(m.name for m in in_table(In.HEADLINE, task) if m.family == "roc_auc" and task in m.tasks)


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


AVERAGES = in_table(In.AVERAGES, "multiclass")
PER_CLASS = [metric for metric in _METRICS if metric.per_class and metric.formula]
