"""A Spark DataFrame as counted rows. The cluster only groups and counts; the rest is `dataset.count`'s."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types

from reportgen.config import Config, Model, Rule, Time
from reportgen.errors import ReportgenError, listed
from reportgen.predictions import Output, Predictions
from reportgen.progress import announce
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import sums
from reportgen.stats.scales import Scale

from .loading import load_predictions
from .spark_frame import Frame, fetch
from .spark_keys import refuse_unsupported
from .spark_periods import periods_of

_PER_UNIT = 1024  # bins for each unit of log-odds
_RAW_BINS = 16_384
_COUNT = "rows counted by Spark"


def load_from_spark(config: Config, data: Any) -> Predictions:
    refuse_unsupported(config)
    announce("Counting on the cluster")
    frame, time = Frame(config, data), config.dataset.time
    if time:
        frame, time = periods_of(config, time, frame)
    grouping = _Grouping(config, frame, time)
    dataset = config.dataset.model_copy(update={"count": _COUNT, "time": time, "id": None})
    counted = config.model_copy(update={"dataset": dataset})
    predictions, bins = _load(counted, grouping)
    if bins is not None and (crowded := _crossed_by_budgets(grouping.budgets, predictions, bins)).size:
        grouping.open(crowded)
        predictions, bins = _load(counted, grouping)
    return predictions if bins is None else replace(predictions, binning=_binning(predictions, bins))


def _load(config: Config, grouping: "_Grouping") -> tuple[Predictions, Array | None]:
    table, bins = grouping.collect()
    try:
        predictions = load_predictions(config, table)
    except ReportgenError as error:
        raise ReportgenError(f"{error} (Any row number counts the rows after Spark grouped them.)") from None
    from_vector = grouping.score and grouping.frame.holds_vectors(grouping.score)
    if from_vector and sorted(predictions.classes) != ["0", "1"]:
        raise ReportgenError(
            f"{config.where('dataset', 'target')}: a probability vector is ordered by label index, so the "
            f"target must hold the indices 0 and 1, not {listed(predictions.classes)}. Name the indexed "
            "column."
        )
    return predictions, bins


class _Grouping:
    """A column is either grouped by as it is, or cut into bins that each come back as their lowest value."""

    def __init__(self, config: Config, frame: Frame, time: Time | None) -> None:
        self.config, self.frame = config, frame
        parts = [(part, "slices") for parts in config.slices for part in parts]
        parts += [(part, "fairness") for part in config.fairness]
        dataset, split, validation = config.dataset, config.split, config.cross_validation
        exact: list[tuple[Any, Any]] = [(dataset.target, "dataset"), (split and split.column, "split")]
        exact += [(validation and validation.fold, "cross_validation"), (time and time.column, "dataset")]
        exact += [(model.prediction, config.model_key(0)[0]) for model in config.all_models]
        exact += [(part.column, key) for part, key in parts if not part.bins]
        self.exact = list(dict.fromkeys(self.frame.find(name, key) for name, key in exact if name))
        # By column: its values, and what they are grouped by.
        self.binned: dict[str, tuple[Any, list[Any]]] = {}
        self.score: str | None = None
        self.downward = False  # whether a low score means positive
        self.budgets: list[int] = []
        for index, model in enumerate(config.all_models):
            if model.score:
                self.score = self.frame.find(model.score, *config.model_key(index), "score")
                self._bin_score(self.score, model)
        for part, key in parts:
            if part.bins:
                self._cut(self.frame.find(part.column, key), part.bins)

    def collect(self) -> tuple[pa.Table, Array | None]:
        """The counted rows, and the lowest and highest score (2, bins) of each bin that holds several."""
        binned = {name: value for name, value in self.binned.items() if name not in self.exact}
        count, valid = sql.lit(1), sql.lit(True)
        if self.config.dataset.count:
            count = self.frame.numbers(self.frame.find(self.config.dataset.count, "dataset", "count"))
            valid = (count >= 0) & (count % 1 == 0)
        keys = [
            *map(self.frame.labels, self.exact),
            *(key for _, keys in binned.values() for key in keys),
            valid,
        ]
        totals = [sql.min(values) for values, _ in binned.values()]
        totals += [sql.when(sql.every(valid), sql.sum(count)).otherwise(sql.min(count))]  # a wrong one shows
        totals += [sql.max(binned[self.score][0])] if self.score in binned else []
        grouped = self.frame.rows.groupBy(*(key.alias(f"key{n}") for n, key in enumerate(keys)))
        table = fetch(grouped.agg(*(total.alias(f"total{n}") for n, total in enumerate(totals))))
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

    def open(self, bins: Array) -> None:
        """Keep each score in these bins apart."""
        assert self.score
        values, keys = self.binned[self.score]
        ranked = -values.cast("double") if self.downward else values.cast("double")
        keys += [sql.when(ranked.between(low, high), ranked) for low, high in bins.T.tolist()]

    def _bin_score(self, name: str, model: Model) -> None:
        values, scale = self.frame.numbers(name, vector=True), model.scale
        single = isinstance(self.frame.kind(name), types.FloatType)
        wide = _clipped(values.cast("double"), 1e300)
        if scale is Scale.RAW:  # even steps, and steps by ratio, so that neither outliers nor an offset hurt
            low, high = self.frame.rows.agg(sql.min(wide), sql.max(wide)).first()
            keys = [sql.floor((wide - (low or 0)) / ((high or 0) - (low or 0) or 1) * _RAW_BINS)]
            keys += [sql.signum(wide), _step(sql.log(sql.abs(wide)))]
        elif scale is Scale.LOGIT:
            keys = [_step(wide)]
        else:  # even in log-odds; what lies outside 0 to 1 stays apart, so that it is seen
            share = wide / (100 if scale is Scale.PERCENT else 1)
            keys = [_step(sql.log(share) - sql.log1p(-share)), _step(share)]
        self.binned[name] = values, keys
        thresholds = model.thresholds or self.config.thresholds or [0.5] * scale.calibrated
        self.budgets = [rule.top for rule in thresholds if isinstance(rule, Rule) and rule.top]
        dtype = np.dtype(np.float32 if single else float)
        edges = [*thresholds, *(self.config.bands if isinstance(self.config.bands, list) else [])]
        cuts = [scale.cut(edge, dtype) for edge in edges if not isinstance(edge, Rule)]
        self.downward = model.direction == "lower"
        if self.downward:  # a score at the threshold belongs with those below it
            cuts = [np.nextafter(cut, np.inf) for cut in cuts]
        self._cut(name, list(map(float, cuts)))

    def _cut(self, name: str, edges: list[float]) -> None:
        """Make sure that no bin of this column crosses one of the edges."""
        values, keys = self.binned[name] = self.binned.get(name) or (self.frame.numbers(name), [])
        if isinstance(self.frame.kind(name), types.FloatType):
            edges = np.array(edges, np.float32).tolist()
        reached = sql.filter(sql.lit(edges).cast("array<double>"), lambda edge: values.cast("double") >= edge)
        keys.append(sql.when(values.isNotNull(), sql.size(reached)))


def _merged(lowest: Array, highest: Array, keys: list[Any]) -> tuple[Array, Array]:
    """Give every row of a bin, whatever its class or slice, the bin's lowest score: a threshold at that
    value then flags the same rows here as on the cluster."""
    cells = np.column_stack([column.to_numpy().astype(float) for column in keys])
    _, index = np.unique(np.nan_to_num(cells, nan=np.inf), axis=0, return_inverse=True)
    bins = np.full((2, index.max() + 1), np.nan, lowest.dtype if lowest.dtype.kind == "f" else float)
    np.fmin.at(bins[0], index, lowest)
    np.fmax.at(bins[1], index, highest)
    return bins[0, index], bins[:, bins[1] > bins[0]]


def _scored(predictions: Predictions) -> Output:
    return next(model.output for model in predictions.models if model.output.scores is not None)


def _crossed_by_budgets(budgets: list[int], predictions: Predictions, bins: Array) -> Array:
    """The bins in which a budget runs out. Their rows would pass for ties, and all be left out."""
    scores = _scored(predictions).scores
    assert scores is not None
    distinct, index = np.unique(-scores, return_inverse=True)
    spent = np.cumsum(sums(index, len(distinct), predictions.design.count))
    places = np.searchsorted(spent, budgets, side="right")
    return bins[:, np.isin(bins[0], -distinct[places[places < len(distinct)]])]


def _binning(predictions: Predictions, bins: Array) -> dict[str, float]:
    """Pairs within a bin count half towards AUC, where each should count 0 or 1."""
    output = _scored(predictions)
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
