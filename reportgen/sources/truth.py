"""The true labels, one for each row or several, and the models' outputs in the same terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.labels import folded
from reportgen.predictions import Output
from reportgen.stats.arrays import Array

from .classes import Classes, Seen, read_labels, seen_in, settle
from .gaps import Gap, take
from .models.loaded import Loaded, read_flags
from .tables.column import Column
from .tables.formats.layout import TOTAL

_SUBTOTAL = re.compile(r"((grand|sub)[ -]?)?total:?", re.IGNORECASE)
_ID_ROWS = 50  # from this many rows on, a target in which no label repeats is suspected of being an id


class Settled(NamedTuple):
    classes: Classes
    truth: Array
    outputs: dict[int, Output]  # by model


class OneLabel:
    def __init__(self, config: Config, column: Column) -> None:
        self._config, self._column = config, column
        self._coded = read_labels(column, config.dataset.classes or ())
        self.gaps = _gaps(column, self._coded.codes)

    def settle(
        self, loaded: dict[int, Loaded], saved: Sequence[Seen], kept: Array | None, count: Array | None
    ) -> Settled:
        config = self._config
        others = [*(seen for model in loaded.values() for seen in model.seen(kept)), *saved]
        truth = seen_in(self._column, self._coded, kept)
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


class ManyLabels:
    def __init__(self, columns: dict[str, Column]) -> None:
        self._flags = {label: read_flags(column) for label, column in columns.items()}
        self.gaps = [gap for label, column in columns.items() for gap in _gaps(column, self._flags[label])]

    def settle(
        self, loaded: dict[int, Loaded], saved: Sequence[Seen], kept: Array | None, count: Array | None
    ) -> Settled:
        labels = list(self._flags)
        outputs = {index: model.multilabel_output(labels, kept) for index, model in loaded.items()}
        return Settled(Classes(labels), take(np.array(list(self._flags.values())) > 0, kept), outputs)


def _gaps(column: Column, codes: Array) -> list[Gap]:
    return [Gap(column, "label", codes < 0)] if codes.min() < 0 else []
