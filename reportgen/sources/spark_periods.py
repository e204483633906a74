"""Periods on Spark. The different days come here to be read, and go back as the periods to group by."""

from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types

from reportgen import limits
from reportgen.config import Config, Time
from reportgen.labels import match
from reportgen.predictions import Dates
from reportgen.stats.arrays import Array

from .classes import read_labels
from .dates import clock_in, read_dates
from .sampling import read_categories
from .spark_frame import Frame, fetch
from .tables.column import Column
from .tags import without_ignored

_PERIOD = "period found by Spark"
_DAY = 86_400  # seconds


def periods_of(config: Config, time: Time, frame: Frame) -> tuple[Frame, Time]:
    """The frame with one more column, in which all rows of a period have the same day; and its new key."""
    names = {"day": frame.find(time.column, "dataset", "time")}
    names["target"] = frame.find(config.dataset.target, "dataset")
    if config.split and config.split.column:
        names["part"] = frame.find(config.split.column, "split")
    selected = {key: frame.labels(name) for key, name in names.items()}
    day = selected["day"] = _without_clock(selected["day"], frame.kind(names["day"]), time.format)
    distinct = fetch(frame.rows.select(*(values.alias(key) for key, values in selected.items())).distinct())
    columns = {key: Column(name, [distinct[key]], "data", lambda row: "data") for key, name in names.items()}

    every = read_dates(config, time, columns["day"], _evaluated(config, columns)).every
    days = read_dates(config, time.model_copy(update={"every": "year"}), columns["day"], None).days
    _, first, period = np.unique(Dates(days, every).periods().codes, return_index=True, return_inverse=True)
    lookup = pa.table({"day": distinct["day"], "period": days[first][period]})
    lookup = frame.rows.sparkSession.createDataFrame(lookup.group_by(["day", "period"]).aggregate([]))
    joined = frame.rows.join(sql.broadcast(lookup), day == lookup["day"], "left").drop("day")
    return Frame(config, joined.toDF(*frame.header, _PERIOD)), Time(column=_PERIOD, every=every)


def _without_clock(values: Any, kind: Any, written: str | None) -> Any:
    """Times of day would make nearly every row's value a different one."""
    if isinstance(kind, types.TimestampType | types.TimestampNTZType):
        return values.cast("date")
    if written == "%s":
        seconds = values.try_cast("double")  # any other text stays, for the parser to refuse
        return sql.coalesce((seconds - sql.pmod(seconds, _DAY)).cast("string"), values.cast("string"))
    if isinstance(kind, types.StringType) and (clock := clock_in(written)):
        return sql.regexp_replace(sql.trim(values), clock, "")
    return values


def _evaluated(config: Config, columns: dict[str, Column]) -> Array:
    """The labelled rows of the holdout, whose dates set the default length of a period."""
    dataset = config.dataset
    labels = read_labels(columns["target"], dataset.classes or (), ignored=dataset.ignore)
    chosen = without_ignored(labels, dataset.ignore)[0].codes >= 0
    if config.split and config.split.test:
        parts = read_categories(columns["part"], "part", limits.SLICES)
        if holdout := match(config.split.test, parts.names):  # its absence is reported later
            chosen &= parts.codes == parts.names.index(holdout)
    return np.flatnonzero(chosen)
