"""Python calls to be measured in a process of their own: `python -m benchmarks.probes NAME ARGUMENT...`.

Each imports only what it needs, and the seconds that it times are printed last.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path


def _print_seconds(call: Callable[[], object]) -> None:
    start = time.perf_counter()
    call()
    print(time.perf_counter() - start)


def _in_memory(path: str, holder: str) -> object:
    if holder.startswith("polars"):
        import polars as pl

        return pl.read_parquet(path).lazy() if holder == "polars-lazy" else pl.read_parquet(path)
    if holder == "pandas":
        import pandas as pd

        return pd.read_parquet(path) if path.endswith(".parquet") else pd.read_csv(path)
    import pyarrow.parquet as pq

    table = pq.read_table(path)
    return table if holder == "arrow" else {name: table[name].to_numpy() for name in table.column_names}


def api(config_file: str, page: str, holder: str) -> None:
    """From importing reportgen to a saved page, with the table already in memory."""
    config = json.loads(Path(config_file).read_text(encoding="utf-8"))
    frame = _in_memory(config["dataset"].pop("path"), holder)

    def report() -> None:
        import reportgen

        if holder == "arrays":
            reportgen.from_predictions(frame["label"], frame["score"]).save(page)
        else:
            reportgen.evaluate(config, data=frame).save(page)

    _print_seconds(report)


def load_predictions(config_file: str) -> None:
    from reportgen import config, sources

    _time_reading(lambda: sources.load_predictions(config.load_config(Path(config_file))))


def read_csv(path: str) -> None:
    import pandas as pd

    _time_reading(lambda: pd.read_csv(path))


def _time_reading(read: Callable[[], object]) -> None:
    read()  # pays for lazy imports
    _print_seconds(read)


def cross_validate(path: str, folds: str) -> None:
    """scikit-learn alone: no holdout fit, no intervals and no page."""
    import pandas as pd
    from sklearn import impute, linear_model, model_selection, pipeline, preprocessing

    frame = pd.read_csv(path)
    labels = frame.pop("label")
    model = pipeline.make_pipeline(
        impute.SimpleImputer(), preprocessing.StandardScaler(), linear_model.LogisticRegression()
    )
    splits = model_selection.StratifiedKFold(int(folds), shuffle=True, random_state=0)
    scoring = ["accuracy", "precision", "recall", "f1", "roc_auc", "average_precision", "neg_log_loss"]
    model_selection.cross_validate(model, frame, labels, cv=splits, scoring=scoring)


if __name__ == "__main__":
    probes = {probe.__name__: probe for probe in (api, load_predictions, read_csv, cross_validate)}
    probes[sys.argv[1]](*sys.argv[2:])
