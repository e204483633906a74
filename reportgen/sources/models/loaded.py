"""A loaded model's columns, lined up with the dataset's rows."""

from dataclasses import replace

import numpy as np

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import folded
from reportgen.predictions import AsWritten, Coded, Output
from reportgen.sources.classes import Classes, Seen, read_labels, seen_in
from reportgen.sources.gaps import Gap, take
from reportgen.sources.roles import ModelColumns
from reportgen.sources.tables.column import Column
from reportgen.sources.tags import Tags, holds_tags, read_flags
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import in_threads
from reportgen.stats.scales import Scale

from . import scores
from .answers import among_classes
from .renaming import Renaming


class Loaded:
    """Every cell is parsed and checked at once.

    With `invalid`, an answer outside `valid` is wrong. `order` is the model's row for each of the dataset's.
    """

    def __init__(
        self,
        config: Config,
        index: int,
        names: ModelColumns,
        columns: dict[str, Column],
        valid: list[str],
        order: Array | None = None,
    ) -> None:
        self.model, self.where = config.all_models[index], config.where(*config.model_key(index))
        self._renaming = renaming = Renaming(config, index)
        self.names = names = replace(
            names, scores=renaming.keys(names.scores), predictions=renaming.keys(names.predictions)
        )
        self.columns, self.order = columns, order
        pattern = self.model.scores if isinstance(self.model.scores, str) else None
        self._numbers = {
            name: scores.read_scores(columns[name], self.model.scale, pattern) for name in names.numeric
        }
        self._flags = {name: read_flags(columns[name])[0] for name in names.predictions.values()}
        self._predicted: Coded | None = None
        self._tags: Tags | None = None
        empty = {name: flags < 0 for name, flags in self._flags.items()}
        if names.prediction and holds_tags(config, columns[names.prediction]):
            self._tags = Tags(config, columns[names.prediction], self.model)
            self._tags.rename(renaming.column)
            empty[names.prediction] = self._tags.missing
        elif names.prediction and self.model.invalid:
            self._predicted = among_classes(renaming.column(columns[names.prediction].labels()), valid)
            self._fill_in(self._predicted.codes < 0)
        elif names.prediction:
            declared, advice = config.dataset.classes or (), "Probabilities go under score, not prediction."
            self._predicted = renaming.column(read_labels(columns[names.prediction], declared, advice))
            empty[names.prediction] = self._predicted.codes < 0
        unscored = {
            name: np.isnan(values) for name, values in self._numbers.items() if np.isnan(values.sum())
        }
        self.gaps = [
            Gap(columns[name], "prediction", cells, order)
            for name, cells in (unscored | empty).items()
            if cells.any()
        ]

    def seen(self, rows: Array | None) -> list[Seen]:
        found = []
        if self.names.prediction and self._predicted and not self.model.invalid:
            found.append(seen_in(self.columns[self.names.prediction], self._predicted, self._own(rows)))
        if self._tags:
            found.append(self._tags.seen(self._own(rows)))
        if by_class := self.names.scores or self.names.predictions:
            found.append(
                Seen(list(by_class), lambda label: f"{self.where}, column {quoted(by_class[label])}", True)
            )
        return [self._renaming.marked(seen) for seen in found]

    def refuse_tags(self) -> None:
        """For one label per row."""
        if self.names.prediction and self._tags:
            name = self.names.prediction
            raise ReportgenError(
                f"{self.columns[name].place}: its cells hold lists, but each row has one true label. Name a "
                f"list's first element as {name}.0, or set dataset.tags for a multilabel task."
            )

    def require_tags(self) -> None:
        """For several labels per row."""
        if self.names.prediction and not self._tags:
            raise ReportgenError(
                f"{self.columns[self.names.prediction].place}: the task is multilabel, but these cells are "
                'no lists. Say how they are written with dataset.tags, or give a pattern such as "p_{class}".'
            )

    def output(self, classes: Classes, rows: Array | None) -> Output:
        """For one label per row."""
        output = self._as_given(classes, rows)
        if self.model.direction == "higher" or output.scores is None:
            return output
        if len(classes.labels) > 2:
            raise ReportgenError(
                f"{self.where}: direction: lower is for two classes, and there are {len(classes.labels)}. "
                "Remove it, and negate the score columns."
            )
        return replace(output, scores=0 - output.scores, scale=Scale.NEGATED)

    def _as_given(self, classes: Classes, rows: Array | None) -> Output:
        names, scale, own = self.names, self.model.scale, self._own(rows)
        predicted = take(classes.codes(self._predicted).codes, own) if self._predicted else None
        by_class = {classes.meaning(label): name for label, name in names.scores.items()}
        alone = by_class.get(classes.labels[1]) if len(classes.labels) == 2 and len(by_class) == 1 else None
        if single := names.score or alone:
            return Output(predicted, take(self._numbers[single], own), scale=scale)
        if names.confidence and predicted is not None:
            confidence = take(self._numbers[names.confidence], own)
            if len(classes.labels) == 2 and scores.runs_with_predictions(confidence, scale, predicted):
                raise ReportgenError(
                    f"{self.where}: {quoted(names.confidence)} is low wherever the prediction is "
                    f"{quoted(classes.labels[0])}, so it is the positive class's score and not the predicted "
                    "class's probability. Give it as score instead of confidence."
                )
            return scores.from_confidence(confidence, scale, predicted, len(classes.labels))
        if not by_class:
            return Output(predicted)
        ordered = self._ordered(by_class, classes.labels, len(names.scores), "score")
        matrix = _stack(self._numbers, ordered)
        scores.check_sums(matrix, scale, [self.columns[name] for name in ordered])
        return scores.from_class_scores(take(matrix, own), scale, predicted)

    def answers(self, rows: Array | None) -> AsWritten | None:
        """Returns a function that gives the cells of `prediction`, by their position among `rows`."""
        if not self.names.prediction:
            return None
        column, own = self.columns[self.names.prediction], self._own(rows)
        return lambda chosen: column.cells(chosen if own is None else own[chosen])

    def multilabel_output(self, labels: list[str], rows: Array | None) -> Output:
        spelling = {folded(label): label for label in labels} | {label: label for label in labels}

        def matrix(by_label: dict[str, str], values: dict[str, Array], what: str) -> Array | None:
            meant = {
                spelling.get(label) or spelling.get(folded(label), label): n for label, n in by_label.items()
            }
            if not meant:
                return None
            return take(_stack(values, self._ordered(meant, labels, len(by_label), what)), self._own(rows))

        flags = matrix(self.names.predictions, self._flags, "prediction")
        if self._tags:
            flags = self._tags.matrix(labels, self._own(rows))
        numbers = matrix(self.names.scores, self._numbers, "score")
        return Output(None if flags is None else flags > 0, numbers, scale=self.model.scale)

    def _fill_in(self, invalid: Array) -> None:
        """An invalid answer may come without scores. It then has no confidence, and favours no class."""
        scale = self.model.scale
        if not (self._numbers and scale.calibrated):
            return
        lacking = invalid & np.logical_or.reduce([np.isnan(values) for values in self._numbers.values()])
        even = scores.even_odds(scale, max(2, len(self._numbers)))
        for values in self._numbers.values():
            values[lacking] = scores.no_confidence(scale) if self.names.confidence else even

    def _ordered(self, by_class: dict[str, str], labels: list[str], columns: int, what: str) -> list[str]:
        if lacking := [label for label in labels if label not in by_class]:
            raise ReportgenError(
                f"{self.where}: there is no {what} column for {listed(lacking)}, only "
                f"{listed(by_class.values())}. Add the column, or say under {self._renaming.key} which "
                "label each column's class stands for."
            )
        if len(by_class) < columns:
            raise ReportgenError(f"{self.where}: two {what} columns stand for the same class. Delete one.")
        return [by_class[label] for label in labels]

    def _own(self, rows: Array | None) -> Array | None:
        return rows if self.order is None else take(self.order, rows)


def _stack(values: dict[str, Array], names: list[str]) -> Array:
    """The named columns as a matrix, each one released as soon as it is copied."""
    matrix = np.empty(
        (len(names), len(values[names[0]])), np.result_type(*{values[name].dtype for name in names})
    )
    list(in_threads(lambda k: np.copyto(matrix[k], values.pop(names[k])), range(len(names)), matrix.shape[1]))
    return matrix
