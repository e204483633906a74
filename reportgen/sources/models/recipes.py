"""The imputing, scaling and encoding that the built-in estimators need, learnt from the rows to fit on."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from reportgen.errors import quoted
from reportgen.stats.arrays import Array

_SCALED = ("logistic_regression", "svm")  # the others are trees, which take empty cells and any scale
_SVM_FOLDS = 5  # on which its margins are turned into probabilities
_MOST_CATEGORIES = 100  # of one feature; the rarer ones share a column
_MOST_WORDS = 50_000
_TREE_WORDS = 300


def rows_to_fit(name: str, rows: Array, truth: Array) -> Array:
    """The SVM's calibration needs every class in every fold, so the rows of a rare class are repeated."""
    if name != "svm":
        return rows
    present, sizes = np.unique(truth, return_counts=True)
    rare = present[sizes < _SVM_FOLDS]
    repeats = (np.resize(rows[truth == code], _SVM_FOLDS) for code in rare)
    return np.concatenate([rows[~np.isin(truth, rare)], *repeats])


def with_preprocessing(name: str, classifier: Any, frame: pd.DataFrame) -> Pipeline:
    filled = frame.count()
    categorical = list(frame.select_dtypes("category"))
    numeric = [column for column in frame.select_dtypes("number") if filled[column]]  # boosting needs a value
    steps: list[tuple[str, Any, Any]] = [("numbers", "passthrough", numeric)]
    if name in _SCALED:
        gappy = [column for column in numeric if filled[column] < len(frame)]
        complete = [column for column in numeric if filled[column] == len(frame)]
        imputer = SimpleImputer(strategy="median", add_indicator=True)
        steps = [
            ("complete", make_pipeline(_medians(frame[complete]), StandardScaler()), complete),
            ("gappy", make_pipeline(imputer, StandardScaler()), gappy),
        ]
    encoder = OneHotEncoder(handle_unknown="ignore", max_categories=_MOST_CATEGORIES, sparse_output=False)
    steps.append(("categories", encoder, categorical))
    for position, column in enumerate(_sentences(frame)):
        steps.append((f"words {position}", _words(name), column))
    if name == "svm":
        classifier = CalibratedClassifierCV(classifier, cv=_SVM_FOLDS, ensemble=False)
    return Pipeline(
        [
            ("columns", ColumnTransformer(steps, sparse_threshold=1 if name in _SCALED else 0)),
            ("classifier", classifier),
        ]
    )


def notes(frame: pd.DataFrame) -> list[str]:
    return [
        f"The column {quoted(column)} holds sentences, so it was read as words (TF-IDF), not as categories."
        for column in _sentences(frame)
    ]


def _sentences(frame: pd.DataFrame) -> list[str]:
    return list(frame.columns[frame.dtypes == "object"])


def _words(name: str) -> Any:
    """Trees need dense features, so they get only the words that tell most about the classes."""
    vectorizer = TfidfVectorizer(token_pattern=r"\w+", sublinear_tf=True, max_features=_MOST_WORDS)
    return vectorizer if name in _SCALED else make_pipeline(vectorizer, SelectKBest(chi2, k=_TREE_WORDS))


def _medians(complete: pd.DataFrame) -> FunctionTransformer:
    """Fills the cells that only later rows lack. SimpleImputer's medians would take longer than the fit."""
    return FunctionTransformer(pd.DataFrame.fillna, kw_args={"value": complete.median().to_dict()})
