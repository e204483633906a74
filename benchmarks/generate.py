"""Writes one seeded data file: `python -m benchmarks.generate KIND WIDTH ROWS PATH`."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.random import Generator

PREVALENCE = 0.3
DECIMALS = 6
CHUNK_CELLS = 10_000_000
Columns = dict[str, np.ndarray]


def _labels(rng: Generator, rows: int) -> np.ndarray:
    return (rng.random(rows) < PREVALENCE).astype(np.int64)


def _scores(rng: Generator, labels: np.ndarray, separation: float = 1.5) -> np.ndarray:
    """Calibrated probabilities from two normal distributions; AUC is about 0.86 by default."""
    evidence = rng.normal(separation * (labels - 0.5))
    return 1 / (1 + np.exp(-separation * evidence) * (1 - PREVALENCE) / PREVALENCE)


def _names(prefix: str, codes: np.ndarray) -> np.ndarray:
    return np.char.add(prefix, codes.astype(str))


def binary(rng: Generator, rows: int, width: int) -> Columns:
    labels = _labels(rng, rows)
    return {"label": labels, "score": _scores(rng, labels)}


def text(rng: Generator, rows: int, width: int) -> Columns:
    columns = binary(rng, rows, width)
    return columns | {"label": np.where(columns["label"], "fraud", "legitimate")}


def classes(rng: Generator, rows: int, width: int) -> Columns:
    labels = rng.permutation(rows) % width
    separation = 1 + np.log10(width)
    evidence = rng.normal(size=(width, rows))
    evidence[labels, np.arange(rows)] += separation
    odds = np.exp(separation * evidence)
    return {"label": labels} | {f"p_{k}": column for k, column in enumerate(odds / odds.sum(axis=0))}


def predicted(rng: Generator, rows: int, width: int) -> Columns:
    labels = rng.permutation(rows) % width
    guesses = rng.integers(width, size=rows)
    return {"label": labels, "predicted": np.where(rng.random(rows) < 0.75, labels, guesses)}


def multilabel(rng: Generator, rows: int, width: int) -> Columns:
    columns: Columns = {}
    for k in range(width):
        columns[f"true_tag{k}"], columns[f"p_tag{k}"] = binary(rng, rows, width).values()
    return columns


def models(rng: Generator, rows: int, width: int) -> Columns:
    """Several models' scores, with columns to slice, weight and group by."""
    columns = binary(rng, rows, width)
    return (
        columns
        | {f"score_{k}": _scores(rng, columns["label"], 1.5 - 0.1 * k) for k in range(1, width)}
        | {
            "region": _names("region", rng.integers(20, size=rows)),
            "store": _names("store", rng.integers(100, size=rows)),
            "weight": rng.lognormal(sigma=0.5, size=rows),
            "patient": _names("patient", rng.integers(rows // 5, size=rows)),
        }
    )


def keyed_labels(rng: Generator, rows: int, width: int) -> Columns:
    return {"id": _names("row", np.arange(rows)), "label": _labels(rng, rows)}


def keyed_scores(rng: Generator, rows: int, width: int) -> Columns:
    """The scores for `keyed_labels`, in another order. Ids are unique within one chunk only."""
    ids, labels = keyed_labels(rng, rows, width).values()
    order = rng.permutation(rows)
    return {"id": ids[order], "score": _scores(rng, labels)[order]}


def features(rng: Generator, rows: int, width: int) -> Columns:
    labels = _labels(rng, rows)
    return {"label": labels} | {f"x{k}": rng.normal(labels / (k + 1)) for k in range(width)}


def monitored(rng: Generator, rows: int, width: int) -> Columns:
    """Half is a reference and half twelve later months. A quarter of the other columns are categories."""
    later = np.arange(rows) >= rows // 2
    days = np.datetime64("2025-01-01") + rng.integers(365, size=rows) + 365 * later
    columns = binary(rng, rows, width) | {"sample": np.where(later, "oot", "dev"), "date": days.astype(str)}
    for k in range(width):
        columns[f"x{k}"] = rng.normal(size=rows) if k % 4 else _names("kind", rng.integers(8, size=rows))
    return columns


KINDS: dict[str, Callable[[Generator, int, int], Columns]] = {
    make.__name__: make
    for make in (
        binary,
        text,
        classes,
        predicted,
        multilabel,
        models,
        keyed_labels,
        keyed_scores,
        features,
        monitored,
    )
} | {"distinct": binary}  # the one kind that is not rounded


def _chunks(kind: str, width: int, rows: int) -> Iterator[pd.DataFrame]:
    rng = np.random.default_rng(0)
    step = CHUNK_CELLS // (1 if kind in ("predicted", "models", "monitored") or "keyed" in kind else width)
    for start in range(0, rows, step):
        frame = pd.DataFrame(KINDS[kind](rng, min(step, rows - start), width))
        yield frame if kind == "distinct" else frame.round(DECIMALS)


def write(kind: str, width: int, rows: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"partial-{path.name}")
    chunks = _chunks(kind, width, rows)
    if path.suffix == ".parquet":
        first = pa.Table.from_pandas(next(chunks))
        with pq.ParquetWriter(partial, first.schema) as writer:
            writer.write_table(first)
            for chunk in chunks:
                writer.write_table(pa.Table.from_pandas(chunk))
    elif path.suffix == ".xlsx":
        pd.concat(chunks).to_excel(partial, index=False)
    elif path.suffix == ".jsonl":
        pd.concat(chunks).to_json(partial, orient="records", lines=True)
    else:
        pd.concat(chunks).to_csv(
            partial,
            index=False,
            sep="\t" if ".tsv" in path.suffixes else ",",
            float_format=None if kind == "distinct" else f"%.{DECIMALS}f",
        )
    partial.replace(path)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
