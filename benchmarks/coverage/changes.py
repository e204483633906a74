"""A reference and twelve months: the unpaired differences, and the findings that rest on them."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr, softmax

from reportgen.config import load_config
from reportgen.evaluation.review import Review
from reportgen.predictions import Dates, Earlier, File, ModelRun, Output, Predictions, Sample
from reportgen.sections.over_time.history import History
from reportgen.sections.stability import WORSE_THAN_REFERENCE
from reportgen.sections.stability.changes import against_reference
from reportgen.stats.design import Design

from .kind import Kind, Outcome

POPULATION = 1_000_000  # rows from which the true differences are read
MONTHS = np.arange("2026-01", "2027-01", dtype="datetime64[M]").astype("datetime64[D]")
COMPARED = (
    "roc_auc average_precision accuracy recall precision f1 mcc log_loss brier oe_ratio f1_macro".split()
)
FAULTS = {  # by month: the share of rows whose outcome ignores the scores, and what is added to the log-odds
    "none": (0, 0),
    "a third is noise": (1 / 3, 0),
    "slow decay": (np.linspace(0, 0.5, 12), 0),
    "one bad month": (0.8 * (np.arange(12) == 4), 0),
    "rising risk": (0, np.linspace(0, 1, 12)),
}


class Setting(NamedTuple):
    output: str  # "scores", "rare" (scores, with 4% events), "labels" or "classes"
    rows: int  # in each sample
    design: str
    fault: str = "none"


def sample(setting, random, fault="none"):
    """Rows and their months. A group's rows share half the variance of their scores and of their luck.

    With "groups" they also share a month; with "both" they are weighted, and spread over the year. The
    scores of a sound model follow a season, so its class mix moves while they keep their meaning.
    """
    rows = setting.rows
    weight = random.lognormal(0, 0.7, rows) if setting.design in ("weights", "both") else None
    group, month = None, random.integers(12, size=rows)
    if setting.design in ("groups", "both"):
        group = np.repeat(np.arange(rows), 1 + random.poisson(3, rows))[:rows]
        month = month[group] if setting.design == "groups" else month

    def noise(columns=1):
        own = random.standard_normal((columns, rows))
        return (
            own if group is None else (own + random.standard_normal((columns, rows))[:, group]) / np.sqrt(2)
        )

    ignored, added = (np.broadcast_to(values, 12)[month] for values in FAULTS[fault])
    stated, other = (1.5 * noise(3 if setting.output == "classes" else 1) for _ in range(2))
    true, luck = np.where(random.random(rows) < ignored, other, stated), ndtr(noise()[0])
    centre = (-4 if setting.output == "rare" else -1) + 0.3 * np.sin(month / 2)
    if setting.output == "classes":
        scores, truth = softmax(stated, axis=0), (softmax(true, axis=0).cumsum(axis=0)[:2] < luck).sum(axis=0)
        output = Output(scores.argmax(axis=0), scores, scores.max(axis=0))
    else:
        scores, truth = expit(stated[0] + centre), luck < expit(true[0] + centre + added)
        output = (
            Output((scores >= 0.3).astype(np.int8)) if setting.output == "labels" else Output(None, scores)
        )
    return Sample(truth.astype(np.int8), output, Design(rows, weight=weight, group=group)), month


@cache
def config(output):
    cut = {"scores": {"thresholds": 0.3}, "rare": {"thresholds": 0.1}}.get(output, {})
    return load_config({"dataset": {"target": "y", "time": "date"}, "model": {"score": "s"}, **cut})


def reviewed(setting, random):
    (then, _), (now, month) = sample(setting, random), sample(setting, random, setting.fault)
    classes = list("012" if setting.output == "classes" else "01")
    predictions = Predictions(
        "multiclass" if setting.output == "classes" else "binary",
        classes,
        dict(zip(classes, classes)),
        now.truth,
        now.design,
        [ModelRun("model", "loaded", now.output, reference=then)],
        files=[File("data", "data", "")],
        earlier=Earlier("reference", "reference", then.truth, then.design),
        time=Dates(MONTHS[month], "month"),
    )
    review = Review(config(setting.output), predictions)
    against_reference(review)
    return review, review.models[0]


@cache
def true_differences(output, fault):
    _, model = reviewed(Setting(output, POPULATION, "plain", fault), np.random.default_rng(0))
    return {name: gap["difference"] for name, gap in model.results["reference"]["differences"].items()}


def outcomes(setting, random):
    review, model = reviewed(setting, random)
    measure = "false alarm" if setting.fault == "none" else "power"
    variant = "" if setting.fault == "none" else f", {setting.fault}"
    if setting.fault in ("none", "a third is noise"):
        differences, truths = (
            model.results["reference"]["differences"],
            true_differences(setting.output, setting.fault),
        )
        for name in filter(differences.__contains__, COMPARED):
            low, high = differences[name]["low"], differences[name]["high"]
            yield Outcome("difference", name, None if low is None else low <= truths[name] <= high)
        worse = review.answers[WORSE_THAN_REFERENCE, model.name]
        yield Outcome(measure, f"worse_than_reference{variant}", worse.status == "raised")
    if setting.fault != "a third is noise":
        changed = History(review, model, review.periods, model.forecast).answer()
        yield Outcome(measure, f"changed_over_time{variant}", changed.severity in ("alarm", "caution"))


DESIGNS = ("plain", "weights", "groups", "both")
SIZES = [("scores", 300), ("scores", 5000), ("rare", 2000), ("labels", 2000), ("classes", 2000)]
SETTINGS = [
    *(Setting(*size, *rest) for size in SIZES for rest in product(DESIGNS, ("none", "a third is noise"))),
    *(Setting("scores", 5000, *rest) for rest in product(DESIGNS, list(FAULTS)[2:])),
]
KIND = Kind("changes", outcomes, SETTINGS, draws=500, most_alarms=0.005)
