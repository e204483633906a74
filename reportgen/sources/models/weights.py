"""Fitting with sampling weights, which must reach every classifier and scorer inside a wrapper."""

from typing import Any

import sklearn
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFECV
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from reportgen.stats.arrays import Array

from .anatomy import grids, parts

_WEIGHT = "sample_weight"


def fit_weighted(model: Any, features: Any, labels: Array, weights: Array) -> list[str]:
    """Fits the model, and returns the names of the classifiers in it that went without the weights.

    Metadata routing reaches into any wrapper. A keyword serves the rest, such as AdaBoost, which has none.
    """
    wanted = sklearn.get_config()["enable_metadata_routing"] or _is_wrapper(model)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = wanted and all(map(_supports_routing, _estimators(model)))
        if routed:
            for estimator in _estimators(model):
                _request(estimator)
    keyword, without = None, []
    with sklearn.config_context(enable_metadata_routing=routed):
        if not routed:
            keyword = _keyword(model)
        elif all(map(_treats_candidates_alike, _estimators(model))) and _takes(model):
            keyword, without = _WEIGHT, _unweighted(model)
        model.fit(features, labels, **({keyword: weights} if keyword else {}))
    return without if keyword else [type(_last_step(model)).__name__]


def _estimators(model: Any) -> list[Any]:
    return [part for part in parts(model) if hasattr(part, "fit")]


def _last_step(model: Any) -> Any:
    return _last_step(model[-1]) if isinstance(model, Pipeline) else model


def _is_wrapper(model: Any) -> bool:
    return len(_estimators(_last_step(model))) > 1


def _supports_routing(estimator: Any) -> bool:
    try:
        get_routing_for_object(estimator)
    except NotImplementedError:
        return False
    return hasattr(estimator, "set_fit_request") or not has_fit_parameter(estimator, _WEIGHT)


def _request(estimator: Any) -> None:
    """Makes classifiers and scorers ask for the weights, and transformers decline them."""
    _settle(estimator, "fit", not _only_transforms(estimator))
    _settle(estimator, "score", True)
    scoring = vars(estimator).get("scoring")
    if isinstance(estimator, RFECV) and scoring is None:  # its default scorer cannot be reached
        scoring = "accuracy"
    if isinstance(scoring, list | tuple | set):
        scoring = {name: name for name in scoring}
    if isinstance(scoring, dict):
        estimator.scoring = {name: _scorer(each) for name, each in scoring.items()}
    elif hasattr(estimator, "cv") and (callable(scoring) or scoring in get_scorer_names()):
        estimator.scoring = _scorer(scoring)


def _scorer(scoring: Any) -> Any:
    scorer = get_scorer(scoring)
    _settle(scorer, "score", True)
    return scorer


def _settle(part: Any, method: str, wanted: bool) -> None:
    """Sets a method's request for weights, unless the user has."""
    if not hasattr(part, f"set_{method}_request"):
        return
    own = get_routing_for_object(part)
    if isinstance(own, MetadataRouter):
        own = next((route.router for name, route in own if name == "$self_request"), None)
    if own and getattr(own, method).requests.get(_WEIGHT, False) is None:
        getattr(part, f"set_{method}_request")(**{_WEIGHT: wanted})


def _only_transforms(estimator: Any) -> bool:
    return hasattr(estimator, "transform") and not isinstance(estimator, sklearn.base.ClassifierMixin)


def _asks(estimator: Any) -> bool:
    return bool(get_routing_for_object(estimator).consumes("fit", [_WEIGHT]))


def _takes(model: Any) -> bool:
    """Bagging draws its rows by weight, even if its classifier takes none."""
    return _asks(model) or (_is_wrapper(model) and has_fit_parameter(model, _WEIGHT))


def _unweighted(model: Any) -> list[str]:
    """Names the classifiers, other than mere wrappers, that do not ask for weights."""
    inner = (each for each in _estimators(model) if hasattr(each, "predict") and len(_estimators(each)) == 1)
    return sorted({type(each).__name__ for each in inner if not (_only_transforms(each) or _asks(each))})


def _treats_candidates_alike(search: Any) -> bool:
    """A search that swaps classifiers routes as for its first one, and would lose any that differ."""
    swapped = [each for each in _estimators(grids(search)) if hasattr(each, "predict")]
    return not swapped or (_asks(search.estimator) and not _unweighted(swapped))


def _keyword(model: Any) -> str | None:
    """Returns the name under which `fit` passes weights on without routing."""
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        inner = _keyword(last)
        return inner and f"{step}__{inner}"
    if grids(model):
        return _keyword(model.estimator)
    if isinstance(model, VotingClassifier | StackingClassifier):
        members = [member for _, member in model.estimators if member != "drop"]
        return _WEIGHT if all(_keyword(member) == _WEIGHT for member in members) else None
    return _WEIGHT if has_fit_parameter(model, _WEIGHT) else None
