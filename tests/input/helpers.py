"""Small tables, and ways to evaluate them from the working folder."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.config import load_config
from reportgen.errors import ReportgenError
from reportgen.sources import load_predictions

CLEAN = "y,s\n1,0.9\n0,0.2\n1,0.4\n0,0.6\n1,0.75\n"
TABLE = pd.DataFrame({"y": [1, 0, 1, 0, 1], "s": [0.9, 0.2, 0.4, 0.6, 0.75]})


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def from_file(path, model=None, dataset=None, trust_pickle=False, **config):
    """The results for a file whose target is `y`; the model is the score `s` unless one is given."""
    config |= {"dataset": {"path": path, "target": "y", **(dataset or {})}}
    config |= {} if "models" in config else {"model": model or {"score": "s"}}
    return reportgen.evaluate(config, trust_pickle=trust_pickle).to_dict()


def from_text(content, model=None, dataset=None, name="d.csv", **config):
    return from_file(write(name, content), model, dataset, **config)


def from_yaml(text):
    return reportgen.evaluate(write("c.yaml", text)).to_dict()


def loaded(table, earlier=None, /, dataset=None, **config):
    """What the evaluation is handed, for a table like those of `from_file` and perhaps a reference's."""
    config = {"dataset": {"target": "y", **(dataset or {})}, **config}
    config = config if "models" in config else {"model": {"score": "s"}} | config
    table = None if table is None else pd.DataFrame(table)
    return load_predictions(load_config(config), table, reference=earlier)


def confusion(results):
    return results["models"][0]["confusion"]


def metric(results, name, model=0):
    return results["models"][model]["metrics"][name]["value"]


def slice_rows(results):
    (slices,) = results["models"][0]["slices"].values()
    return {name: entry["rows"] for name, entry in slices.items()}


def assert_clean(results):
    """That these are the results of CLEAN."""
    assert confusion(results) == [[1, 1], [1, 2]]
    assert metric(results, "brier") == pytest.approx(((TABLE.y - TABLE.s) ** 2).mean())


@contextmanager
def refused(*words):
    with pytest.raises(ReportgenError) as caught:
        yield
    message = str(caught.value)
    assert all(word in message for word in words), message
    assert "(s)" not in message


def patients(rows=120):
    """Numbers `a` and `b`, text `c`, and a label `y` that depends on `a` and `c`."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.normal(size=rows).round(3), "b": random.integers(0, 4, rows)})
    table["c"] = random.choice(["North", "South", "West"], rows)
    return table.assign(y=(table.a + 2 * (table.c == "West") + random.normal(size=rows) > 0.7).astype(int))
