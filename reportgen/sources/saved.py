"""Opening a fitted model's file without running anything that the user has not trusted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ReportgenError, listed

_TREE = "sklearn.tree._tree.Tree"
_BOOSTED_TREE = "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor"
# skops distrusts the trees only because their node indices go unchecked; `_stays_inside` checks them.
_TRUSTED = {"numpy.dtype", _TREE, _BOOSTED_TREE}
_TRUSTED |= {"sklearn.calibration._CalibratedClassifier", "sklearn.calibration._SigmoidCalibration"}
_TRUSTED |= {"sklearn.compose._column_transformer.make_column_selector"}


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
        if not trust and not all(map(_stays_inside, _trees(model, set(), 0))):
            raise ReportgenError(f"{where}: a tree in {path.name} is damaged. Save the model again.")
        return model
    if suffix not in (".joblib", ".pkl", ".pickle"):
        raise ReportgenError(f"{where}: a saved model is a .skops, .joblib or .pkl file, not {path.name}.")
    if not trust:
        raise ReportgenError(
            f"{where}: opening {path.name} can run any code. If you trust its source, run with "
            "--trust-pickle "
            "(in Python, trust_pickle=True); or save the model as .skops."
        )
    import joblib

    return joblib.load(path)


def _trees(value: Any, visited: set[int], features: int) -> Iterator[tuple[Any, ...]]:
    """Each tree's leaves, children and split features, with the number of features that it is given."""
    if id(value) in visited:
        return
    visited.add(id(value))
    kind = f"{type(value).__module__}.{type(value).__name__}"
    if kind == _TREE:
        yield value.children_left == -1, value.children_left, value.children_right, value.feature, features
    elif kind == _BOOSTED_TREE:
        yield (
            value.nodes["is_leaf"] != 0,
            value.nodes["left"],
            value.nodes["right"],
            value.nodes["feature_idx"],
            features,
        )
    else:
        inside = getattr(value, "__dict__", value)
        inside = list(inside.values()) if isinstance(inside, dict) else inside
        inside = (
            inside.ravel().tolist() if isinstance(inside, np.ndarray) and inside.dtype == object else inside
        )
        features = getattr(value, "__dict__", {}).get("n_features_in_", features)
        for item in inside if isinstance(inside, list | tuple) else ():
            yield from _trees(item, visited, features)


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
