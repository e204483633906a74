"""The kinds of table that are measured. `width` counts a kind's classes, labels, models or features."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

PREVALENCE = 0.3
DECIMALS = 6
Columns = dict[str, np.ndarray | pa.Array]
Kind = Callable[[Generator, int, int], Columns]
KINDS: dict[str, Kind] = {}


def kind(make: Kind) -> Kind:
    KINDS[make.__name__] = make
    return make


def _labels(rng: Generator, rows: int) -> np.ndarray:
    return (rng.random(rows) < PREVALENCE).astype(np.int64)


def _scores(rng: Generator, labels: np.ndarray, separation: float | np.ndarray = 1.5) -> np.ndarray:
    """Calibrated probabilities from two normal distributions; AUC is about 0.86 by default."""
    evidence = rng.normal(separation * (labels - 0.5))
    return 1 / (1 + np.exp(-separation * evidence) * (1 - PREVALENCE) / PREVALENCE)


def _names(prefix: str, codes: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(codes).cast(pa.string()), "")


def _lists(items: pa.Array, lengths: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)).astype(np.int32), items)


def _guesses(rng: Generator, labels: np.ndarray, classes: int) -> np.ndarray:
    return np.where(rng.random(len(labels)) < 0.75, labels, rng.integers(classes, size=len(labels)))


@kind
def binary(rng: Generator, rows: int, width: int) -> Columns:
    labels = _labels(rng, rows)
    return {"label": labels, "score": _scores(rng, labels)}


@kind
def distinct(rng: Generator, rows: int, width: int) -> Columns:
    """The one kind that is not rounded."""
    return binary(rng, rows, width)


@kind
def text(rng: Generator, rows: int, width: int) -> Columns:
    columns = binary(rng, rows, width)
    return columns | {"label": np.where(columns["label"], "fraud", "legitimate")}


@kind
def unlabelled(rng: Generator, rows: int, width: int) -> Columns:
    columns = binary(rng, rows, width)
    return columns | {"label": np.where(rng.random(rows) < 0.1, -100, columns["label"])}


@kind
def weighted(rng: Generator, rows: int, width: int) -> Columns:
    return binary(rng, rows, width) | {"weight": rng.lognormal(sigma=0.5, size=rows)}


@kind
def grouped(rng: Generator, rows: int, width: int) -> Columns:
    return binary(rng, rows, width) | {"patient": rng.integers(rows // 5, size=rows)}


@kind
def text_grouped(rng: Generator, rows: int, width: int) -> Columns:
    columns = grouped(rng, rows, width)
    return columns | {"patient": _names("patient", columns["patient"])}


@kind
def classes(rng: Generator, rows: int, width: int) -> Columns:
    labels = rng.permutation(rows) % width
    separation = 1 + np.log10(width)
    evidence = rng.normal(size=(width, rows))
    evidence[labels, np.arange(rows)] += separation
    odds = np.exp(separation * evidence)
    return {"label": labels} | {f"p_{k}": column for k, column in enumerate(odds / odds.sum(axis=0))}


@kind
def predicted(rng: Generator, rows: int, width: int) -> Columns:
    labels = rng.permutation(rows) % width
    return {"label": labels, "predicted": _guesses(rng, labels, width)}


@kind
def twenty_predicted(rng: Generator, rows: int, width: int) -> Columns:
    labels = rng.permutation(rows) % width
    return {"label": labels} | {f"predicted_{k}": _guesses(rng, labels, width) for k in range(20)}


@kind
def answers(rng: Generator, rows: int, width: int) -> Columns:
    """A language model's answers, of which one in twenty is free text."""
    labels, guesses = predicted(rng, rows, width).values()
    free = _names("Perhaps it is number ", rng.integers(rows, size=rows))
    said = pc.if_else(rng.random(rows) < 0.05, free, _names("topic", guesses))
    return {"label": _names("topic", labels), "predicted": said}


@kind
def nested(rng: Generator, rows: int, width: int) -> Columns:
    labels, scores = binary(rng, rows, width).values()
    return {"label": labels, "output": pa.StructArray.from_arrays([scores.round(DECIMALS)], ["score"])}


@kind
def ranked(rng: Generator, rows: int, width: int) -> Columns:
    """A list of {label, score} in each row, the likeliest first."""
    labels, *columns = classes(rng, rows, width).values()
    scores = np.column_stack(columns).round(DECIMALS)
    order = np.argsort(-scores)
    fields = [_names("LABEL_", order.ravel()), np.take_along_axis(scores, order, 1).ravel()]
    records = pa.StructArray.from_arrays(fields, ["label", "score"])
    return {"label": labels, "output": _lists(records, np.full(rows, width))}


@kind
def multilabel(rng: Generator, rows: int, width: int) -> Columns:
    columns: Columns = {}
    for k in range(width):
        columns[f"true_tag{k}"], columns[f"p_tag{k}"] = binary(rng, rows, width).values()
    return columns


@kind
def tag_lists(rng: Generator, rows: int, width: int) -> Columns:
    columns = multilabel(rng, rows, width)
    flags = np.column_stack([columns.pop(f"true_tag{k}") for k in range(width)])
    return {"label": _lists(_names("tag", flags.nonzero()[1]), flags.sum(axis=1))} | columns


@kind
def separated_tags(rng: Generator, rows: int, width: int) -> Columns:
    columns = tag_lists(rng, rows, width)
    return columns | {"label": pc.binary_join(columns["label"], "|")}


@kind
def bracketed_tags(rng: Generator, rows: int, width: int) -> Columns:
    columns = tag_lists(rng, rows, width)
    printed = pc.binary_join_element_wise("['", pc.binary_join(columns["label"], "', '"), "']", "")
    return columns | {"label": pc.replace_substring(printed, "''", "")}


@kind
def models(rng: Generator, rows: int, width: int) -> Columns:
    """Several models' scores, and 20 regions."""
    columns = binary(rng, rows, width)
    columns |= {f"score_{k}": _scores(rng, columns["label"], 1.5 - 0.1 * k) for k in range(1, width)}
    return columns | {"region": _names("region", rng.integers(20, size=rows))}


@kind
def stores(rng: Generator, rows: int, width: int) -> Columns:
    return binary(rng, rows, width) | {"store": _names("store", rng.integers(width, size=rows))}


@kind
def crowded(rng: Generator, rows: int, width: int) -> Columns:
    """`width` models, and columns with as many values as the limits allow."""
    counts = {"store": 2_000, "customer": 100_000, "fold": 200}
    counts |= {f"region{k}": 20 for k in range(100)} | {f"county{k}": 200 for k in range(20)}
    columns = {name: _names("no", rng.integers(count, size=rows)) for name, count in counts.items()}
    days = np.datetime64("2024-01-01") + rng.integers(1_000, size=rows)
    return models(rng, rows, width) | columns | {"date": days}


def _year(rng: Generator, rows: int, width: int, year: str, shift: float) -> Columns:
    """Every third column holds categories. `shift` moves the first, and weakens the model in one category."""
    labels, columns = _labels(rng, rows), {}
    for k in range(width):
        if k % 3 == 1:
            columns[f"x{k}"] = _names("kind", rng.integers(4 + k % 30, size=rows))
        elif k % 3 == 2:
            columns[f"x{k}"] = rng.poisson(5 * k + labels)
        else:
            columns[f"x{k}"] = rng.lognormal(0.2 * labels + (shift if k == 0 else 0)).round(2)
    weak = pc.equal(columns["x1"], "kind0").to_numpy(zero_copy_only=False)
    days = np.datetime64(f"{year}-01-01") + rng.integers(365, size=rows)
    return {"label": labels, "score": _scores(rng, labels, 1.5 - shift * weak), "date": days} | columns


@kind
def review(rng: Generator, rows: int, width: int) -> Columns:
    return _year(rng, rows, width, "2026", shift=0.6)


@kind
def earlier(rng: Generator, rows: int, width: int) -> Columns:
    """The reference of `review`."""
    return _year(rng.spawn(1)[0], rows, width, "2025", shift=0)


@kind
def keyed_labels(rng: Generator, rows: int, width: int) -> Columns:
    return {"id": np.arange(rows), "label": _labels(rng, rows)}


@kind
def keyed_scores(rng: Generator, rows: int, width: int) -> Columns:
    """The scores for `keyed_labels`, in another order."""
    ids, labels = keyed_labels(rng, rows, width).values()
    order = rng.permutation(rows)
    return {"id": ids[order], "score": _scores(rng, labels)[order]}


@kind
def text_keyed_labels(rng: Generator, rows: int, width: int) -> Columns:
    columns = keyed_labels(rng, rows, width)
    return columns | {"id": _names("row", columns["id"])}


@kind
def text_keyed_scores(rng: Generator, rows: int, width: int) -> Columns:
    columns = keyed_scores(rng, rows, width)
    return columns | {"id": _names("row", columns["id"])}


@kind
def features(rng: Generator, rows: int, width: int) -> Columns:
    labels = _labels(rng, rows)
    return {"label": labels} | {f"x{k}": rng.normal(labels / (k + 1)) for k in range(width)}


@kind
def sentences(rng: Generator, rows: int, width: int) -> Columns:
    """Of `width` words each, from a vocabulary that the two classes partly share."""
    labels = _labels(rng, rows)
    words = _names("word", (rng.integers(1_000, size=(rows, width)) + 100 * labels[:, None]).ravel())
    return {"label": labels, "text": pc.binary_join(_lists(words, np.full(rows, width)), " ")}
