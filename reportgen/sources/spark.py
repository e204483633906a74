"""A Spark DataFrame as counted rows. The cluster only groups and counts; the rest is `dataset.count`'s."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types

from reportgen.config import Config, Model, Rule
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.predictions import Predictions
from reportgen.progress import announce
from reportgen.stats.arrays import Array, sums
from reportgen.stats.scales import Scale

from .loading import load_predictions
from .spark_keys import refuse_unsupported
from .tables.table import Table

_CELLS = 5_000_000  # counted rows that may come back from the cluster
_PER_UNIT = 1024  # bins for each unit of log-odds
_RAW_BINS = 16_384
_COUNT = "rows counted by Spark"


def load_from_spark(config: Config, frame: Any) -> Predictions:
    refuse_unsupported(config)
    grouping = _Grouping(config, frame)
    announce("Counting on the cluster")
    table, bins = grouping.collect()
    counted = config.model_copy(update={"dataset": config.dataset.model_copy(update={"count": _COUNT})})
    try:
        predictions = load_predictions(counted, table)
    except ReportgenError as error:
        raise ReportgenError(f"{error} (Any row number counts the rows after Spark grouped them.)") from None
    if grouping.from_vector and sorted(predictions.classes) != ["0", "1"]:
        raise ReportgenError(
            f"{config.where('dataset', 'target')}: a probability vector is ordered by label index, so "
            "the target "
            f"must hold the indices 0 and 1, not {listed(predictions.classes)}. Name the indexed column."
        )
    return predictions if bins is None else replace(predictions, binning=_binning(predictions, bins))


class _Grouping:
    """A column is either grouped by as it is, or cut into bins that each come back as their lowest value."""

    def __init__(self, config: Config, frame: Any) -> None:
        self.config, self.from_vector = config, False
        self._header = Table.of_frame(pa.table([pa.nulls(0)] * len(frame.columns), names=frame.columns))
        # Columns go by position, since Spark folds the case of names and reads their dots and backticks.
        self.frame = frame.toDF(*(f"column{n}" for n in range(len(frame.columns))))
        dataset, split, validation = config.dataset, config.split, config.cross_validation
        exact: list[tuple[Any, Any]] = [(dataset.target, "dataset"), (split and split.column, "split")]
        exact += [(validation and validation.fold, "cross_validation")]
        exact += [(model.prediction, config.model_key(0)[0]) for model in config.all_models]
        exact += [(part.column, "slices") for parts in config.slices for part in parts if not part.bins]
        self.exact = list(dict.fromkeys(self._find(name, key) for name, key in exact if name))
        # By column: its values, and what they are grouped by.
        self.binned: dict[str, tuple[Any, list[Any]]] = {}
        self.score: str | None = None
        self.downward = False  # whether a low score means positive
        for index, model in enumerate(config.all_models):
            if model.score:
                self.score = self._find(model.score, *config.model_key(index), "score")
                self._bin_score(self.score, model)
        for part in (part for parts in config.slices for part in parts):
            if part.bins:
                self._cut(self._find(part.column, "slices"), part.bins)

    def collect(self) -> tuple[pa.Table, Array | None]:
        """The counted rows, and the lowest and highest score (2, bins) of each bin that holds several."""
        binned = {name: value for name, value in self.binned.items() if name not in self.exact}
        count, valid = sql.lit(1), sql.lit(True)
        if self.config.dataset.count:
            count = self._numbers(self._find(self.config.dataset.count, "dataset", "count"))
            valid = (count >= 0) & (count % 1 == 0)
        keys = [*map(self._labels, self.exact), *(key for _, keys in binned.values() for key in keys), valid]
        totals = [sql.min(values) for values, _ in binned.values()]
        totals += [sql.when(sql.every(valid), sql.sum(count)).otherwise(sql.min(count))]  # a wrong one shows
        totals += [sql.max(binned[self.score][0])] if self.score in binned else []
        grouped = self.frame.groupBy(*(key.alias(f"key{n}") for n, key in enumerate(keys)))
        table = (
            grouped.agg(*(total.alias(f"total{n}") for n, total in enumerate(totals)))
            .limit(_CELLS + 1)
            .toArrow()
        )
        if len(table) > _CELLS:
            raise ReportgenError(
                f"data: its labels, scores and slices form more than {_CELLS:,} combinations, the limit for "
                "Spark. Slice by fewer or coarser columns."
            )
        table = table.sort_by([(name, "ascending") for name in table.column_names[: len(keys)]])
        columns = dict(zip(self.exact, table.columns)) | dict(
            zip([*binned, _COUNT], table.columns[len(keys) :])
        )
        if self.score not in binned or not len(table):
            return pa.table(columns), None
        assert self.score
        score_keys = table.columns[len(self.exact) :][: len(binned[self.score][1])]
        lowest, highest = columns[self.score].to_numpy(), table.columns[-1].to_numpy()
        if self.downward:  # the bins are then of the negated scores, as the evaluation holds them
            negated, bins = _merged(0 - highest, 0 - lowest, score_keys)
            columns[self.score] = 0 - negated
        else:
            columns[self.score], bins = _merged(lowest, highest, score_keys)
        return pa.table(columns), bins if bins.size else None

    def _bin_score(self, name: str, model: Model) -> None:
        values, scale = self._numbers(name, vector=True), model.scale
        single = isinstance(self._type(name), types.FloatType)
        wide = _clipped(values.cast("double"), 1e300)
        if scale is Scale.RAW:  # even steps, and steps by ratio, so that neither outliers nor an offset hurt
            low, high = self.frame.agg(sql.min(wide), sql.max(wide)).first()
            keys = [sql.floor((wide - (low or 0)) / ((high or 0) - (low or 0) or 1) * _RAW_BINS)]
            keys += [sql.signum(wide), _step(sql.log(sql.abs(wide)))]
        elif scale is Scale.LOGIT:
            keys = [_step(wide)]
        else:  # even in log-odds; what lies outside 0 to 1 stays apart, so that it is seen
            share = wide / (100 if scale is Scale.PERCENT else 1)
            keys = [_step(sql.log(share) - sql.log1p(-share)), _step(share)]
        self.binned[name] = values, keys
        thresholds = model.thresholds or self.config.thresholds or [0.5] * scale.calibrated
        dtype = np.dtype(np.float32 if single else float)
        edges = [*thresholds, *(self.config.bands if isinstance(self.config.bands, list) else [])]
        cuts = [scale.cut(edge, dtype) for edge in edges if not isinstance(edge, Rule)]
        self.downward = model.direction == "lower"
        if self.downward:  # a score at the threshold belongs with those below it
            cuts = [np.nextafter(cut, np.inf) for cut in cuts]
        self._cut(name, list(map(float, cuts)))

    def _cut(self, name: str, edges: list[float]) -> None:
        """Make sure that no bin of this column crosses one of the edges."""
        values, keys = self.binned[name] = self.binned.get(name) or (self._numbers(name), [])
        if isinstance(self._type(name), types.FloatType):
            edges = np.array(edges, np.float32).tolist()
        reached = sql.filter(sql.lit(edges).cast("array<double>"), lambda edge: values.cast("double") >= edge)
        keys.append(sql.when(values.isNotNull(), sql.size(reached)))

    def _numbers(self, name: str, vector: bool = False) -> Any:
        """A numeric column with null for NaN; of a Spark ML vector, the positive class's element."""
        values, kind = self._values(name), self._type(name)
        if vector and type(kind).__name__ == "VectorUDT":
            from pyspark.ml.functions import vector_to_array

            self.from_vector, elements = True, vector_to_array(values)
            first = self.frame.where(values.isNotNull()).select(sql.size(elements)).first()
            if first and first[0] != 2:
                raise ReportgenError(
                    f"data, column {quoted(name)}: its vectors have {first[0]} elements, and on Spark scores "
                    "are for two classes. Give prediction instead of score."
                )
            values = elements[int(self.config.dataset.positive not in ("0", "false", "no"))]
        elif not isinstance(kind, types.NumericType):
            raise ReportgenError(
                f"data, column {quoted(name)}: it holds {kind.simpleString()}. Cast it to double."
            )
        elif isinstance(kind, types.DecimalType):
            values = values.cast("double")
        return sql.when(~sql.isnan(values), values)

    def _labels(self, name: str) -> Any:
        kind = self._type(name)
        if not isinstance(kind, types.AtomicType | types.NullType) or isinstance(kind, types.VariantType):
            raise ReportgenError(
                f"data, column {quoted(name)}: it holds {kind.simpleString()}, not single values. Select the "
                "element that you mean as a column of its own."
            )
        return self._values(name)

    def _values(self, name: str) -> Any:
        return self.frame[self._header.header.index(name)]

    def _type(self, name: str) -> Any:
        return self.frame.schema[self._header.header.index(name)].dataType

    def _find(self, name: Any, *key: Any) -> str:
        return self._header.find(name, self.config.where(*key))


def _merged(lowest: Array, highest: Array, keys: list[Any]) -> tuple[Array, Array]:
    """Give every row of a bin, whatever its class or slice, the bin's lowest score: a threshold at that
    value then flags the same rows here as on the cluster."""
    cells = np.column_stack([column.to_numpy().astype(float) for column in keys])
    _, index = np.unique(np.nan_to_num(cells, nan=np.inf), axis=0, return_inverse=True)
    bins = np.full((2, index.max() + 1), np.nan, lowest.dtype if lowest.dtype.kind == "f" else float)
    np.fmin.at(bins[0], index, lowest)
    np.fmax.at(bins[1], index, highest)
    return bins[0, index], bins[:, bins[1] > bins[0]]


def _binning(predictions: Predictions, bins: Array) -> dict[str, float]:
    """Pairs within a bin count half towards AUC, where each should count 0 or 1."""
    output = next(model.output for model in predictions.models if model.output.scores is not None)
    assert output.scores is not None
    distinct, index = np.unique(output.scores, return_inverse=True)
    mass = sums(
        index + len(distinct) * predictions.truth.astype(np.intp), 2 * len(distinct), predictions.design.count
    )
    negatives, positives = mass.reshape(2, -1)
    unsure = (negatives * positives)[np.isin(distinct, bins[0])].sum()
    low, high = output.scale.probability(bins)
    return {
        "width": float(np.abs(high - low).max()),
        "auc_error": float(unsure / 2 / (negatives.sum() * positives.sum() or 1)),
    }


def _step(values: Any) -> Any:
    """The bin of each value, within the range of Spark's integers."""
    return sql.floor(_clipped(values * _PER_UNIT, 1e18))


def _clipped(values: Any, limit: float) -> Any:
    return sql.when(values > limit, limit).when(values < -limit, -limit).otherwise(values)
