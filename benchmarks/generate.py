"""Writes one seeded file: `python -m benchmarks.generate KIND WIDTH ROWS PATH`. The suffix says how."""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from benchmarks.kinds import DECIMALS, KINDS

CHUNK_CELLS = 10_000_000  # made at a time
_CHUNKED = ("binary", "classes")  # the kinds that are too large to be made at once


def _chunks(kind: str, width: int, rows: int) -> Iterator[pa.Table]:
    rng = np.random.default_rng(0)
    step = CHUNK_CELLS // width if kind in _CHUNKED else rows
    for start in range(0, rows, step):
        table = pa.table(KINDS[kind](rng, min(step, rows - start), width))
        yield table if kind == "distinct" else pa.table(list(map(_rounded, table)), table.column_names)


def _rounded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.round(column, DECIMALS) if pa.types.is_floating(column.type) else column


def _write_delimited(table: pa.Table, path: Path) -> None:
    quoted = "label" in table.column_names and str(table["label"][0]).startswith("[")
    options = pyarrow.csv.WriteOptions(
        delimiter="\t" if ".tsv" in path.suffixes else ",",
        quoting_style="needed" if quoted else "none",
        quoting_header="none",
    )
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("a.csv", "w") as file:
            pyarrow.csv.write_csv(table, file, options)
    else:
        with pa.output_stream(path) as file:  # which compresses by the suffix
            pyarrow.csv.write_csv(table, file, options)


def _save_model(table: pa.Table, path: Path) -> None:
    features = table.to_pandas()
    labels = features.pop("label")
    if path.suffix == ".ubj":
        from xgboost import XGBClassifier

        XGBClassifier(n_estimators=50, n_jobs=1).fit(features, labels).save_model(path)
    elif path.suffix == ".lgb":
        from lightgbm import LGBMClassifier

        LGBMClassifier(n_estimators=50, n_jobs=1, verbose=-1).fit(features, labels).booster_.save_model(path)
    else:
        import skops.io
        from sklearn import feature_extraction, linear_model, pipeline

        steps = feature_extraction.text.TfidfVectorizer(), linear_model.LogisticRegression()
        skops.io.dump(pipeline.make_pipeline(*steps).fit(features["text"], labels), path)


def _write(chunks: Iterator[pa.Table], path: Path) -> None:
    table = next(chunks)
    if path.suffix == ".parquet":
        with pq.ParquetWriter(path, table.schema) as writer:
            writer.write_table(table)
            for chunk in chunks:
                writer.write_table(chunk)
        return
    table = pa.concat_tables([table, *chunks])
    match path.suffix:
        case ".xlsx":
            table.to_pandas().to_excel(path, index=False)
        case ".jsonl" | ".json":
            table.to_pandas().to_json(path, orient="records", lines=path.suffix == ".jsonl")
        case ".feather":
            with pa.ipc.new_file(str(path), table.schema) as writer:
                writer.write_table(table)
        case ".npz":
            labels, *scores = (column.to_numpy() for column in table)
            np.savez(path, label=labels, scores=np.column_stack(scores))
        case ".ubj" | ".lgb" | ".skops":
            _save_model(table, path)
        case _:
            _write_delimited(table, path)


if __name__ == "__main__":
    target = Path(sys.argv[4])
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"partial-{target.name}")
    _write(_chunks(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])), partial)
    partial.replace(target)
