"""Opening a fitted model's file without running anything that the user has not trusted."""

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError, listed

_TREE = "sklearn.tree._tree.Tree"
_BOOSTED_TREE = "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor"
# skops distrusts the trees only because their node indices go unchecked; `_stays_inside` checks them.
_TRUSTED = {"numpy.dtype", _TREE, _BOOSTED_TREE}
_TRUSTED |= {"sklearn.calibration._CalibratedClassifier", "sklearn.calibration._SigmoidCalibration"}
_TRUSTED |= {"sklearn.compose._column_transformer.make_column_selector"}
_TRUSTED |= {"sklearn.utils._bunch.Bunch", "sklearn.metrics._scorer._PassthroughScorer"}
_TRUSTED |= {f"sklearn.model_selection._split.{name}" for name in ("KFold", "StratifiedKFold")}
_TRUSTED |= {f"sklearn.neural_network._stochastic_optimizers.{name}Optimizer" for name in ("Adam", "SGD")}
_TRUSTED |= {f"sklearn.feature_selection._univariate_selection.{name}" for name in ("f_classif", "chi2")}


def open_model(path: Path, trust: bool, where: str) -> Any:
    suffix = path.suffix.lower()
    if suffix == ".skops":
        from skops import io

        unknown = io.get_untrusted_types(file=path)
        if not trust and (distrusted := sorted(set(unknown) - _TRUSTED)):
            raise ReportgenError(
                f"{where}: {path.name} holds types that could run code ({listed(distrusted)}). "
                "If you trust its source, run with --trust-pickle (in Python, trust_pickle=True)."
            )
        model = io.load(path, trusted=unknown)
        if not trust and not all(map(_stays_inside, _trees(model))):
            raise ReportgenError(f"{where}: a tree in {path.name} is damaged. Save the model again.")
        return model
    if suffix not in (".joblib", ".pkl", ".pickle"):
        raise ReportgenError(f"{where}: a saved model is a .skops, .joblib or .pkl file, not {path.name}.")
    if not trust:
        raise ReportgenError(
            f"{where}: opening {path.name} can run any code. If you trust its source, run with "
            "--trust-pickle (in Python, trust_pickle=True); or save the model as .skops."
        )
    import joblib

    return joblib.load(path)


def known_categories(model: Any) -> set[str]:
    """The text values that the model's encoders, or LightGBM, learnt."""
    attributes = (getattr(part, "__dict__", {}) for part, _ in _parts(model, set(), 0))
    learnt = (found.get("categories_") or found.get("pandas_categorical") or () for found in attributes)
    return {value for columns in learnt for values in columns for value in values if isinstance(value, str)}


def _parts(value: Any, visited: set[int], features: int) -> Iterator[tuple[Any, int]]:
    """Every object inside a model, with the number of features that it is given."""
    if id(value) in visited or isinstance(value, type | ModuleType):
        return
    visited.add(id(value))
    features = getattr(value, "__dict__", {}).get("n_features_in_", features)
    yield value, features
    inside = list(getattr(value, "__dict__", {}).values())
    if isinstance(value, dict):
        inside += value.values()
    elif isinstance(value, list | tuple):
        inside += value
    elif isinstance(value, np.ndarray) and value.dtype == object:
        inside += value.ravel().tolist()
    for item in inside:
        yield from _parts(item, visited, features)


def _trees(model: Any) -> Iterator[tuple[Any, ...]]:
    """Each tree's leaves, children and split features, with the number of features that it is given."""
    for part, features in _parts(model, set(), 0):
        kind = f"{type(part).__module__}.{type(part).__name__}"
        if kind == _TREE:
            yield part.children_left == -1, part.children_left, part.children_right, part.feature, features
        elif kind == _BOOSTED_TREE:
            nodes = part.nodes
            yield nodes["is_leaf"] != 0, nodes["left"], nodes["right"], nodes["feature_idx"], features


def _stays_inside(tree: tuple[Any, ...]) -> bool:
    leaf, left, right, feature, features = tree
    node = np.flatnonzero(~leaf)
    children = np.array([left[node], right[node]])
    splits = feature[node]
    return bool(
        len(leaf)
        and ((node < children) & (children < len(leaf))).all()
        and ((splits >= 0) & (splits < features)).all()
    )
