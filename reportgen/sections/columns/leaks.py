"""Each column's own power, and whether a column or the result is too good to be true."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, Answer, Side, clear, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.predictions import Inspected
from reportgen.progress import tracked
from reportgen.stats.arrays import Array, ratio
from reportgen.stats.blocks import sums
from reportgen.stats.design import Design
from reportgen.stats.distributions import quantile
from reportgen.stats.separation import Separation, Separator, follows, ordered_auc
from reportgen.stats.subsample import subsample
from reportgen.vocabulary import Vocabulary

from . import LEAK

_ROWS = 30_000  # on which the columns are cut into cells
_NEARLY_PERFECT, _SURELY_HIGH = 0.999, 0.97  # a model's result, and where its interval must start
_GIVES_AWAY, _SURELY_STRONG = 0.93, 0.87  # the same for a column's balanced accuracy
_PURE, _SURELY_PURE = 0.99, 0.93  # the same for the share of one class among the rows with some value
_EASY_CLASS = 0.85  # one of several classes that other columns tell apart this well is merely distinct


class _Suspect(NamedTuple):
    column: str
    sure: bool
    strength: float
    text: str


def measure_power(review: Review) -> dict[str, float]:
    """Answers the check for each model, and returns each column's AUC."""
    powers: dict[str, float] = {}
    inspection = _Inspection(review) if review.given.columns else None
    if inspection:
        powers = {name: inspection.auc(name) for name in inspection.separations}
    for model in review.models:
        suspects = inspection.suspects(model) if inspection else []
        review.answer(LEAK, model, _answer(review.words, model, suspects))
    return powers


class _Inspection:
    def __init__(self, review: Review) -> None:
        self._given, self._words = review.given, review.words
        self._random = np.random.default_rng(review.config.seed)
        self._rows, self._separator = self._sampled(self._given.truth, self._given.design)
        self.separations: dict[str, Separation] = {}
        for name, column in tracked("Inspecting the columns", list(self._given.columns.items())):
            if len(self._separator.classes):
                self.separations[name] = _separation(self._separator, column.take(self._rows))

    def auc(self, name: str) -> float:
        """With two classes numbers count in their order, unless their ranges surely tell much more."""
        given, column, found = self._given, self._given.columns[name], self.separations[name]
        by_cells = self._mean(found.auc)
        if given.task != "binary" or column.kind == "category":
            return by_cells
        in_order = ordered_auc(column.values, given.truth == 1, given.design)
        doubt = self._mean(found.accuracy - found.least_accuracy)
        return by_cells if by_cells - 1.5 * doubt > in_order + 0.05 else in_order

    def suspects(self, model: ReviewedModel) -> list[_Suspect]:
        """The strongest first. A column that only repeats the model's output is passed over."""
        strong = [name for name, found in self.separations.items() if self._is_strong(found).any()]
        copies = {name for name in strong if name not in model.run.features and self._is_copy(model, name)}
        rest = [found.accuracy for name, found in self.separations.items() if name not in copies]
        if not rest:
            return []
        accuracies = np.array(rest)
        rivals = np.where(accuracies < _GIVES_AWAY, accuracies, 0.5).max(axis=0)
        found = [self._suspect(name, rivals) for name in strong if name not in copies]
        return sorted(filter(None, found), key=lambda suspect: -suspect.strength)

    def _sampled(self, truth: Array, design: Design) -> tuple[Array, Separator]:
        rows, sampled = subsample(truth, design, _ROWS, self._random)
        return rows, Separator(truth[..., rows], sampled, float(quantile(1 - 2 * ALPHA)))

    def _least_accuracy(self, name: str) -> Array:
        """A small test set may leave it in doubt, and the earlier rows settle it."""
        own, earlier = self.separations[name].least_accuracy, self._given.earlier
        if not earlier or name not in earlier.columns or own.min() >= _SURELY_STRONG:
            return own
        rows, separator = self._sampled(earlier.truth, earlier.design)
        if not np.array_equal(separator.classes, self._separator.classes):
            return own
        then = _separation(separator, earlier.columns[name].take(rows))
        return np.where(then.accuracy >= _GIVES_AWAY, np.maximum(own, then.least_accuracy), own)

    def _mean(self, by_class: Array) -> float:
        return float(np.average(by_class, weights=self._separator.shares))

    def _is_strong(self, found: Separation) -> Array:
        return np.asarray((found.accuracy >= _GIVES_AWAY) | self._is_telltale(found))

    def _is_telltale(self, found: Separation) -> Array:
        """Among several classes, a category that belongs to one of them is nothing unusual."""
        applies = self._given.task != "multiclass" and self._separator.shares <= 0.6
        return np.asarray(applies & (found.purity >= _PURE) & (found.least_purity >= _SURELY_PURE))

    def _suspect(self, name: str, rivals: Array) -> _Suspect | None:
        """A leak stands out: it errs at most half as often as the best of the ordinary columns, `rivals`."""
        found, words, classes = self.separations[name], self._words, self._separator.classes
        stands_out = (found.accuracy >= _GIVES_AWAY) & (2 * (1 - found.accuracy) <= 1 - rivals)
        least = self._least_accuracy(name)
        sure, surely = least >= _SURELY_STRONG, self._mean(least) >= _SURELY_STRONG
        whole = self._mean(found.accuracy)
        if not words.multilabel and whole >= _GIVES_AWAY and 2 * (1 - whole) <= 1 - self._mean(rivals):
            text = f"alone tells the classes apart, with an AUC of {w.decimal(self.auc(name), 3)}"
            return _Suspect(name, surely, whole, text)
        if not words.multilabel:
            stands_out &= rivals < _EASY_CLASS
        telltale = self._is_telltale(found)
        if not (stands_out | telltale).any():
            return None
        k = int(np.argmax((stands_out | telltale) * found.accuracy + (stands_out & sure) + telltale))
        label = words.name(self._given.classes[classes[k]])
        text = f"alone tells {label} from the rest, with an AUC of {w.decimal(found.auc[k], 3)}"
        if not stands_out[k]:
            text = (
                f"alone picks out {w.percent(found.caught[k], 0)} of the {label} {words.row_plural}, and "
                "hardly any others"
            )
        return _Suspect(name, bool(sure[k] or telltale[k]), float(found.accuracy[k]), text)

    def _is_copy(self, model: ReviewedModel, name: str) -> bool:
        """Whether the column is the model's score or answer in another form, such as points or bands."""
        column, output = self._given.columns[name].take(self._rows), self._given.models[model.number].output
        output = output.take(self._rows)
        k = self._separator.classes[np.argmax(self.separations[name].accuracy)]
        said = (
            [] if output.scores is None else [output.scores if output.scores.ndim == 1 else output.scores[k]]
        )
        if (answers := output.predicted) is not None:
            said.append(answers == k if answers.ndim == 1 else answers[k])
            if answers.ndim == 1 and len(np.unique(column.values)) <= len(self._given.classes):
                column = Inspected("category", np.unique(column.values, return_inverse=True)[1], [])
        return any(_repeats(column, scores) for scores in said)


def _separation(separator: Separator, column: Inspected) -> Separation:
    return (separator.of_categories if column.kind == "category" else separator.of_numbers)(column.values)


def _repeats(column: Inspected, scores: Array) -> bool:
    values = column.values
    if column.kind == "category":  # in the order of their mean scores
        size = int(values.max()) + 2
        values = ratio(sums(values + 1, size, scores), sums(values + 1, size))[values + 1]
    known = ~np.isnan(values)
    return bool(known.mean() > 0.9 and np.ptp(values[known]) and follows(values[known], scores[known]))


def _answer(words: Vocabulary, model: ReviewedModel, suspects: list[_Suspect]) -> Answer[list[str]]:
    result, features = _too_good(words, model), model.run.features
    sure = [suspect for suspect in suspects if suspect.sure or result.status == "raised"]
    used = [suspect for suspect in sure if suspect.column in features or not features]
    if not used and (result.status == "raised" or not suspects):
        return result
    if not sure:
        return unsure([])
    first, *others = used or sure
    columns = [suspect.column for suspect in (first, *others)]
    text = f"{w.named(first.column)} {first.text}."
    if others:
        verb = "gives" if len(others) == 1 else "give"
        text += f" {w.joined(map(w.named, columns[1:]))} {verb} the answer away too."
    if not used:
        return raised(columns, "note", text, "It is not among the model’s features; keep it out.", columns)
    remedy = {"fitted": "name it under dataset.exclude", "saved": "train the model again without it"}
    action = (
        "Check that it is known before the outcome is; if not, "
        f"{remedy.get(model.run.source, 'make sure that the model was not given it')}."
    )
    return raised(columns, "alarm", text, action, columns)


def _too_good(words: Vocabulary, model: ReviewedModel) -> Answer[list[str]]:
    """The result is judged by a metric that a dominant class cannot carry."""
    metrics = model.results["metrics"]
    name = "f1_micro" if words.multilabel else "balanced_accuracy"
    if words.binary and words.auc in metrics:
        name = words.auc
    answer: Answer[list[str]]
    if (value := metrics[name]["value"] or 0) < _NEARLY_PERFECT:
        answer = clear([])
    elif Side.of_interval(metrics[name], _SURELY_HIGH) is not Side.ABOVE:
        answer = unsure([])
    else:
        answer = raised(
            [],
            "alarm",
            f"The result is {'all but perfect' if value < 1 else 'perfect'}: {w.stated(name, metrics)}.",
            f"Check that no feature gives the answer away and that these {words.row_plural} were not "
            "trained on.",
        )
    return replace(
        answer, section="curves" if name == words.auc else "classes" if words.multilabel else "metrics"
    )
