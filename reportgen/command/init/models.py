"""Which columns are a model's outputs, and which of them belong to the same model."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from reportgen.labels import folded, implied_pair
from reportgen.sources.tables.column import without_case

from . import vocabulary as v
from .families import Family, class_scores, named_after, total
from .survey import Facts
from .target import is_output

_FEATURE_TABLE = 5  # columns from which one called credit_score is likelier a feature


@dataclass
class Found:
    """One model's columns."""

    prediction: Facts | None = None
    score: Facts | None = None
    confidence: Facts | None = None
    scores: Family | None = None
    unsure: list[Facts] = field(default_factory=list)  # scores, but only the user knows of which class

    @property
    def numeric(self) -> list[Facts]:
        members = self.scores.members.values() if self.scores else ()
        return [*filter(None, (self.score, self.confidence)), *members, *self.unsure]

    @property
    def columns(self) -> list[Facts]:
        return [*filter(None, (self.prediction,)), *self.numeric]

    @property
    def name(self) -> str:
        """What its columns' names say besides their job: xgb for xgb_score."""
        return stem(self.scores.words if self.scores else self.columns[0].words)


def stem(words: list[str]) -> str:
    return " ".join(word for word in words if word not in v.GENERIC)


def find_models(
    target: Facts, classes: list[str], columns: Collection[Facts], others: list[Facts], numeric: list[Family]
) -> list[Found]:
    """`others` are the columns that have no job yet. With no model found, they are features."""
    if any(facts.name == "prediction_label" for facts in others):  # PyCaret writes its features out too
        others = [facts for facts in others if facts.name.startswith("prediction_")]
    predictions = [facts for facts in others if _predicts(facts, classes, columns, alone=len(others) == 1)]
    classes = list({folded(label): label for label in classes}.values())
    known = set(map(folded, [*classes, *(label for facts in predictions for label in facts.labels)]))
    free = {facts.name for facts in others if facts not in predictions}
    usable = [Family(f.pattern, {k: m for k, m in f.members.items() if m.name in free}) for f in numeric]
    models = [Found(scores=family) for family in class_scores(usable, classes)]
    free -= {facts.name for model in models for facts in model.numeric}
    rest = [facts for facts in others if facts.name in free and facts.numbers is not None]
    among_features = sum(not (facts.fractional and facts.within(1)) for facts in rest) >= _FEATURE_TABLE - 1
    named = [facts for facts in rest if _named_as_score(facts, among_features)]
    if len(known) > 2:
        if not models and len(named) >= len(classes) > 2:
            family = named_after(classes, named)
            models = [Found(scores=family) if family else Found(unsure=named)]
        elif not models and predictions:
            models = [Found(confidence=facts) for facts in named if facts.within(100)]
    elif len(named) == 2 and total(named):
        models.append(Found(unsure=named))
    elif named or models or predictions:
        models += [Found(score=facts) for facts in named]
    else:
        models = _unnamed_scores(target, rest, others)
    return _paired(models, predictions, target, binary=len(known) == 2)


def may_be_score(facts: Facts) -> bool:
    return facts.numbers is not None and bool(set(facts.words) & v.MAYBE_OUTPUT)


def _predicts(facts: Facts, classes: list[str], columns: Collection[Facts], alone: bool) -> bool:
    named = is_output(facts, columns) and not set(facts.words) & (v.OUTPUT - v.PREDICTION)
    if (facts.fractional and not set(facts.labels) <= set(classes)) or not facts.labels:
        return False
    own, true = set(map(folded, facts.labels)), set(map(folded, classes))
    if named:
        return facts.numbers is None or bool(implied_pair(own)) or 2 * len(own & true) > len(own)
    # Any flag shares the labels 0 and 1, but only a prediction shares cat and dog.
    telling = facts.numbers is None and not implied_pair(true)
    return 2 * len(own & true) > len(own | true) and (alone or telling or bool(set(facts.words) & v.MODEL))


def _named_as_score(facts: Facts, among_features: bool) -> bool:
    """Among features, a name such as risk or credit_score is not enough."""
    words = set(facts.words)
    if words & v.OUTPUT:
        return True
    plain = all(word in v.GENERIC | v.MODEL or word.isdigit() or len(word) == 1 for word in words)
    if facts.fractional and facts.within(1):
        sign = bool(words & (v.MAYBE_OUTPUT | v.MODEL))
        return (sign and plain) or ((may_be_score(facts) or "model" in words) and not among_features)
    return plain and may_be_score(facts) and ("score" in words or not among_features)


def _unnamed_scores(target: Facts, numeric: list[Facts], others: list[Facts]) -> list[Found]:
    """With two classes, and no name to go by."""
    fractional = [facts for facts in numeric if facts.fractional]
    if len(others) == 1:
        return [Found(score=facts) for facts in numeric]
    if fractional and all(facts.within(1) for facts in fractional) and len(fractional) < _FEATURE_TABLE:
        sure = len(fractional) < 3 and len(others) < _FEATURE_TABLE and not total(fractional)
        if sure and all(_follows(facts, target) for facts in fractional):
            return [Found(score=facts) for facts in fractional]
        return [Found(unsure=fractional)]
    narrow = len(others) < _FEATURE_TABLE
    doubtful = [f for f in numeric if may_be_score(f) and (narrow or (f.fractional and f.within(1)))]
    return [Found(unsure=doubtful)] if doubtful else []


def _follows(facts: Facts, target: Facts) -> bool:
    """Whether the two classes' means lie clearly apart, as a model's scores do."""
    low, high = _by_label(facts, target)
    return bool(len(low) and len(high) and abs(high.mean() - low.mean()) > 0.3 * np.append(low, high).std())


def _by_label(facts: Facts, labelled: Facts) -> list[np.ndarray]:
    assert facts.numbers is not None and labelled.coded
    codes = without_case(labelled.coded).codes
    return [facts.numbers[(codes == code) & ~np.isnan(facts.numbers)] for code in (0, 1)]


def _paired(models: list[Found], predictions: list[Facts], target: Facts, binary: bool) -> list[Found]:
    lone = len(models) == len(predictions) == 1
    for facts in predictions:
        name = stem(facts.words)
        unnamed = not name or name == stem(target.words)  # as in predicted_category for true_category
        alike = (m for m in models if m.name == name or (lone and (unnamed or not m.name or m.unsure)))
        model = next((m for m in alike if not m.prediction), None)
        if model is None:
            models.append(Found(facts))
            continue
        model.prediction = facts
        if binary and model.score and _is_confidence(model.score, facts):
            model.score, model.confidence = None, model.score
    return [model for model in models if model.prediction or not model.confidence]


def _is_confidence(score: Facts, prediction: Facts) -> bool:
    """The positive class's score sorts the predictions; the predicted class's is never under a half."""
    first, second = _by_label(score, prediction)
    both = bool(len(first) and len(second))
    sorts = both and (first.max() <= second.min() or second.max() <= first.min())
    likelier = score.within(100) and score.span[0] >= (0.5 if score.within(1) else 50)
    if score.words == ["prediction", "score"] or set(score.words) & v.CONFIDENCE:
        return score.within(100) and (likelier or not sorts)
    return likelier and both and not sorts
