"""The true labels, one for each row or several, and the models' outputs in the same terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.config.loading import multilabel_mistakes
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import PLACEHOLDER, folded, in_order
from reportgen.predictions import Coded, Output
from reportgen.stats.arrays import Array

from .classes import Classes, Seen, admit, read_labels, seen_in, settle
from .gaps import Gap, take
from .list_like import refuse_unread_lists
from .models.loaded import Loaded
from .tables.column import Column
from .tables.formats.layout import TOTAL
from .tags import Tags, holds_tags, read_flags, without_ignored

_SUBTOTAL = re.compile(r"((grand|sub)[ -]?)?total:?", re.IGNORECASE)
_ID_ROWS = 50  # from this many rows on, a target in which no label repeats is suspected of being an id


class Settled(NamedTuple):
    classes: Classes
    truth: Array
    outputs: dict[int, Output]  # by model


class OneLabel:
    def __init__(self, config: Config, column: Column) -> None:
        self._config, self._column = config, column
        for index, model in enumerate(config.all_models):
            if PLACEHOLDER in (model.prediction or ""):
                raise ReportgenError(
                    f"{config.where(*config.model_key(index), 'prediction')}: A pattern here is for a "
                    "multilabel task, and needs one in dataset.target. For probabilities, use scores."
                )
        self._coded, ignored = _read_truth(config, column)
        self.gaps = _gaps(column, self._coded.codes, ignored)

    def settle(
        self, loaded: dict[int, Loaded], saved: Sequence[Seen], kept: Array | None, count: Array | None
    ) -> Settled:
        config = self._config
        for model in loaded.values():
            model.refuse_tags()
        others = [*(seen for model in loaded.values() for seen in model.seen(kept)), *saved]
        truth = seen_in(self._column, self._coded, kept)
        if config.dataset.tags is None:
            for seen in (truth, *(seen for seen in others if not seen.column_names and not seen.saved)):
                refuse_unread_lists(seen, config.dataset.classes or ())
        if not config.dataset.classes:
            self._refuse_ids(others)
            self._refuse_totals(truth, others, count)
        scored = [index for index, model in loaded.items() if model.names.score]
        binary_key = scored and (f"models[{scored[0]}].score" if config.models else "model.score")
        classes = settle(config, truth, others, binary_key or None)
        outputs = {index: model.output(classes, kept) for index, model in loaded.items()}
        return Settled(classes, take(classes.codes(self._coded).codes, kept), outputs)

    def _refuse_totals(self, truth: Seen, others: Sequence[Seen], count: Array | None) -> None:
        """Total is a class only if a model knows it as one, and it is not the margin of a table of counts."""
        known = {folded(label) for seen in others for label in seen.labels}
        for label in filter(lambda label: TOTAL.fullmatch(folded(label)), truth.labels):
            own = self._coded.codes == self._coded.names.index(label)
            margin = count is not None and len(truth.labels) > 2 and 2 * count[own].sum() == count.sum()
            if margin or (known and folded(label) not in known and _SUBTOTAL.fullmatch(label)):
                raise ReportgenError(
                    f"{truth.where(label)}: this looks like a totals row ({quoted(label)}). Delete it or, "
                    "if it is a class, list them all under dataset.classes."
                )

    def _refuse_ids(self, others: Sequence[Seen]) -> None:
        """One row for each class is a real test only of a model that knows about as many classes."""
        names, known = self._coded.names, max((len(seen.labels) for seen in others), default=0)
        if len(names) == len(self._column) >= max(_ID_ROWS, 4 * known):
            raise ReportgenError(
                f"{self._column.place}: every row has a different value ({listed(names, 3)}), as an id does. "
                "Set dataset.target to the column of true labels."
            )


class TaggedLabels:
    """Multilabel, with all of a row's labels in one cell."""

    def __init__(self, config: Config, column: Column) -> None:
        for at, mistake in multilabel_mistakes(config):
            raise ReportgenError(f"{config.where(*at)}: {column.place} holds lists of labels. {mistake}")
        self._config, self._column, self._tags = config, column, Tags(config, column)
        marked = [Gap(column, "label", self._tags.missing), Gap(column, "ignored", self._tags.ignored)]
        self.gaps = [gap for gap in marked if gap.empty.any()]

    def settle(
        self, loaded: dict[int, Loaded], saved: Sequence[Seen], kept: Array | None, count: Array | None
    ) -> Settled:
        for model in loaded.values():
            model.require_tags()
        labels = self._labels(
            self._tags.seen(kept), [s for model in loaded.values() for s in model.seen(kept)]
        )
        if not 2 <= len(labels) <= limits.CLASSES:
            raise ReportgenError(
                f"{self._column.place}: a multilabel task has from 2 to {limits.CLASSES:,} labels, and this "
                f"one has {len(labels):,}. Check dataset.tags, or list the labels under dataset.classes."
            )
        outputs = {index: model.multilabel_output(labels, kept) for index, model in loaded.items()}
        return Settled(Classes(labels), self._tags.matrix(labels, kept), outputs)

    def _labels(self, truth: Seen, others: list[Seen]) -> list[str]:
        """Those that are declared, or else every one that is true, predicted or scored."""
        declared = self._config.dataset.classes
        classes = Classes(list(declared or []))
        if not (truth.labels or declared):
            raise ReportgenError(f"{self._column.place}: no row has a label. Check dataset.target.")
        admit(classes, truth, closed=bool(declared))
        true_labels = set(classes.labels)
        for seen in others:
            if not (declared and seen.column_names):  # scores for other labels do no harm
                admit(classes, seen, closed=bool(declared))
            labels = set(map(classes.meaning, seen.labels))
            if labels and not declared and labels.isdisjoint(true_labels):
                raise ReportgenError(
                    f"{seen.where(seen.labels[0])}: the model's labels ({listed(in_order(labels))}) share "
                    f"none with the true ones ({listed(in_order(true_labels))}). {seen.mapping_advice}Or "
                    "list the labels under dataset.classes, in the order of any vectors."
                )
        return declared or in_order(classes.labels)


class ManyLabels:
    """Multilabel, with a column for each label."""

    def __init__(self, config: Config, columns: dict[str, Column]) -> None:
        self._flags, self.gaps = {}, []
        for label, column in columns.items():
            self._flags[label], ignored = read_flags(column, config.dataset.ignore)
            self.gaps += _gaps(column, self._flags[label], ignored)

    def settle(
        self, loaded: dict[int, Loaded], saved: Sequence[Seen], kept: Array | None, count: Array | None
    ) -> Settled:
        labels = list(self._flags)
        for model in loaded.values():
            model.require_tags()
        outputs = {index: model.multilabel_output(labels, kept) for index, model in loaded.items()}
        return Settled(
            Classes(labels), take(np.array([flags > 0 for flags in self._flags.values()]), kept), outputs
        )


def labels_in(config: Config, column: Column) -> list[str]:
    """The labels of a column of classes or of tags, but for those that are ignored."""
    return Tags(config, column).names if holds_tags(config, column) else _read_truth(config, column)[0].names


def _read_truth(config: Config, column: Column) -> tuple[Coded, Array | None]:
    dataset = config.dataset
    return without_ignored(read_labels(column, dataset.classes or (), ignored=dataset.ignore), dataset.ignore)


def _gaps(column: Column, codes: Array, ignored: Array | None) -> list[Gap]:
    if codes.min() >= 0:
        return []
    return [Gap(column, "label", codes < 0), *([] if ignored is None else [Gap(column, "ignored", ignored)])]
