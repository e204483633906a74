import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import multilabel_confusion_matrix

from reportgen import from_predictions

from .helpers import TABLE, assert_clean, confusion, metric, refused, slice_rows

Y, S = TABLE.y.to_numpy(), TABLE.s.to_numpy()
BOTH = np.column_stack([1 - S, S])


class Tensor:
    """As PyTorch's: while it tracks gradients, numpy cannot take it."""

    def __init__(self, values, tracked=True):
        self._values, self._tracked, self.dtype = np.asarray(values), tracked, "float64"

    def detach(self):
        return Tensor(self._values, tracked=False)

    def __getitem__(self, rows):
        return Tensor(self._values[rows], self._tracked)

    def __array__(self, dtype=None, copy=None):
        if self._tracked:
            raise RuntimeError("it requires grad")
        return self._values


CONTAINERS = {
    "list": np.ndarray.tolist,
    "tuple of scalars": tuple,
    "big-endian": lambda values: values.astype(">f8"),
    "objects": lambda values: values.astype(object),
    "column vector": lambda values: values[:, None],
    "Series": lambda values: pd.Series(values, list("vwxyz")),
    "Categorical": pd.Categorical,
    "DataFrame": lambda values: pd.DataFrame({"only": values}),
    "polars": pl.Series,
    "Arrow": pa.array,
    "tensor": Tensor,
    "list of tensors": lambda values: list(map(Tensor, values)),
}


@pytest.mark.parametrize("make", CONTAINERS.values(), ids=CONTAINERS)
def test_one_column_in_any_container(make):
    assert_clean(from_predictions(make(Y), make(S)).to_dict())


@pytest.mark.parametrize(
    "scores",
    [
        BOTH,
        S[:, None].tolist(),
        Tensor(BOTH),
        list(map(Tensor, BOTH)),
        pd.DataFrame(BOTH[:, ::-1], columns=[1, 0]),
        pl.DataFrame({"1": S, "0": 1 - S}),
        pa.table({"1": S, "0": 1 - S}),
    ],
)
def test_two_columns(scores):
    assert_clean(from_predictions(Y == 1, scores).to_dict())


def test_text_labels_are_never_paired_with_columns_by_a_guess():
    words = np.array(["stay", "churn"])[Y]
    with refused("classes"):
        from_predictions(words, BOTH, positive="churn")
    with refused("positive"):
        from_predictions(words, S)
    assert_clean(from_predictions(words, BOTH, classes=("stay", "churn"), positive="churn").to_dict())


@pytest.mark.parametrize("names", [range(1, 11), [1, 2], "abc"])
def test_a_slip_is_answered_with_the_argument_that_mends_it(names):
    names, codes = np.array(list(names)), np.arange(40) % len(names)
    y, matrix = names[codes], np.eye(len(names))[codes]
    with refused("y_pred="):
        from_predictions(y, y)
    with refused("classes="):
        from_predictions(y, matrix)
    with refused("titel"):
        from_predictions(y, matrix, classes=names, titel="Another fault keeps its own message")


def test_series_whose_indexes_disagree_are_not_paired_by_position():
    with refused("'y_true' and 'y_score' have different indexes"):
        from_predictions(TABLE.y, TABLE.s[::-1])
    with refused("different indexes"):
        from_predictions(TABLE.y[::-1], pd.DataFrame(BOTH))
    with refused("different indexes"):
        from_predictions(TABLE.y, S, data=TABLE[::-1])


def test_the_config_and_further_columns():
    data = {"site": list("aabbb"), "old": 1 - S}
    keys = {"slices": "site", "min_slice_rows": 1, "models": [{"score": "old"}], "model": {"name": "new"}}
    found = from_predictions(Y, 100 * S, scale="percent", data=data, title="T", **keys).to_dict()
    assert_clean(found)
    assert (found["title"], slice_rows(found)) == ("T", {"a": 2, "b": 3})
    assert [model["name"] for model in found["models"]] == ["new", "old"]
    assert metric(from_predictions(Y, S, y_pred=Y).to_dict(), "accuracy") == 1


@pytest.mark.parametrize("make", [np.array, np.ndarray.tolist, sparse.csr_array, pd.DataFrame, Tensor])
def test_indicator_matrices_are_multilabel(make):
    random = np.random.default_rng(0)
    truth, scores = random.integers(0, 2, (30, 4)), random.random((30, 4))
    expected = multilabel_confusion_matrix(truth, scores >= 0.5).tolist()
    assert confusion(from_predictions(make(truth), scores).to_dict()) == expected
    named = from_predictions(make(truth), y_pred=make(scores >= 0.5), classes=list("dcba")).to_dict()
    assert (named["classes"], confusion(named)) == (list("dcba"), expected)


@pytest.mark.parametrize(
    ("arguments", "keys", "words"),
    [
        ([Y], {}, "give y_score, y_pred or both"),
        ([Y, S[:3]], {}, "'y_true' has a length of 5, but 'y_score' of 3"),
        ([Y, S], {"data": {"c": [1]}, "slices": "c"}, "'c' of 1"),
        ([Y, np.zeros((5, 2, 2))], {}, "its shape is (5, 2, 2)"),
        ([iter(Y), S], {}, "'y_true' should be a list"),
        ([[], []], {}, "no rows"),
        ([[1, 0, None], [0.9, 0.1, np.nan]], {}, "row 3, column 'y_true': the label is missing"),
        ([Y, np.ma.masked_less(S, 0.3)], {}, "row 2, column 'y_score': the prediction is missing"),
        ([Y, 3 * S], {}, "is not between 0 and 1"),
        ([S, Y], {}, "continuous"),
        ([Y, S], {"treshold": 0.5}, "Did you mean 'thresholds'?"),
        ([Y, S], {"dataset": {"target": "y"}}, "stand in for dataset.target"),
    ],
)
def test_faults_are_named_as_in_a_table(arguments, keys, words):
    with refused(words):
        from_predictions(*arguments, **keys)


def test_plain_arrays_and_lists_import_no_pandas():
    script = """
import sys, numpy, reportgen
reportgen.from_predictions([0, 1], [0.1, 0.9], y_pred=["0", "1"])
reportgen.from_predictions(numpy.arange(3), numpy.eye(3))
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
