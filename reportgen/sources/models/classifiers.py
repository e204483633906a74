"""Building the classifier that a config names, and calling it so that its failures are the user's to mend."""

import importlib
import inspect
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError, quoted, suggestion

from .anatomy import core

NAMED = {
    "logistic_regression": ("sklearn.linear_model.LogisticRegression", {"max_iter": 1000}),
    "random_forest": ("sklearn.ensemble.RandomForestClassifier", {}),
    "gradient_boosting": ("sklearn.ensemble.HistGradientBoostingClassifier", {}),
    "svm": ("sklearn.svm.SVC", {}),
}


def build(estimator: Any, params: dict[str, Any], seed: int, where: str) -> Any:
    """The bare classifier, not yet fitted."""
    from sklearn.base import clone

    with blamed(where, "could not be built"):
        if isinstance(estimator, str):
            dotted, defaults = NAMED.get(estimator.lower(), (estimator, {}))
            kind = _classifier_class(dotted, where)
            accepted = inspect.signature(kind).parameters
            if not any(p.kind is p.VAR_KEYWORD for p in accepted.values()):
                for name in (name for name in params if name not in accepted):
                    advice = suggestion(name, accepted, "parameters")
                    raise ReportgenError(
                        f"{where}: {kind.__name__} has no parameter {quoted(name)}. {advice}"
                    )
            classifier = kind(**(defaults | params))
        else:
            classifier = clone(estimator).set_params(**params)
        unset = [
            k for k, v in classifier.get_params().items() if k.split("__")[-1] == "random_state" and v is None
        ]
        return classifier.set_params(**dict.fromkeys(unset, seed))


def is_fitted(estimator: Any) -> bool:
    """By its classes, which a fitted classifier has, or else by its having nothing to fit."""
    try:
        return not hasattr(estimator, "fit") or getattr(estimator, "classes_", None) is not None
    except Exception:  # some libraries raise their own errors from an unfitted property
        return False


def check_object(estimator: Any, where: str) -> None:
    from sklearn.base import ClassifierMixin, RegressorMixin

    if isinstance(estimator, type):
        raise ReportgenError(f"{where}: this is a class. Give an object of it: {estimator.__name__}().")
    name, fitted = type(estimator).__name__, is_fitted(estimator)
    # An unfitted stack has no predict, since it has yet to make its final estimator.
    predicts = hasattr(estimator, "predict") or isinstance(core(estimator), ClassifierMixin)
    if not (predicts and hasattr(estimator, "classes_" if fitted else "get_params")):
        raise ReportgenError(
            f"{where}: this {name} is not a scikit-learn-compatible classifier. It needs predict, and "
            "classes_ once it is fitted."
        )
    if fitted and np.ndim(estimator.classes_[0]):
        raise ReportgenError(f"{where}: this {name} predicts several targets. Load its predictions instead.")
    if not fitted and isinstance(core(estimator), RegressorMixin):
        raise ReportgenError(f"{where}: this {name} is a regressor. reportgen evaluates classifiers only.")


@contextmanager
def blamed(where: str, failure: str, notes: list[str] | None = None, advice: str = "") -> Iterator[None]:
    """Turn an estimator's error into ours, and note the kinds of warning that bear on its results."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except (ReportgenError, MemoryError):
            raise
        except Exception as error:
            reason = " ".join(str(error).split())[:400].rstrip(".")
            raise ReportgenError(
                f"{where}: the model {failure} ({type(error).__name__}: {reason}). {advice}".strip()
            ) from error
    known = {
        "ConvergenceWarning": "Fitting stopped before it converged; raising max_iter may change the results.",
        "InconsistentVersionWarning": "It was saved with another version of scikit-learn.",
    }
    for warning in caught if notes is not None else []:
        if (note := known.get(warning.category.__name__)) and notes is not None and note not in notes:
            notes.append(note)


def _classifier_class(dotted: str, where: str) -> Any:
    """Nothing is called to find out, and no module is imported that runs a program when it is."""
    parts = dotted.split(".")
    if len(parts) == 1:
        raise ReportgenError(
            f"{where}: there is no estimator {quoted(dotted)}. {suggestion(dotted, NAMED, 'built-in ones')} "
            "Any other goes by its dotted name, such as sklearn.naive_bayes.GaussianNB."
        )
    refusal = ReportgenError(f"{where}: {quoted(dotted)} is not a scikit-learn-compatible classifier class.")
    if parts[0] in sys.stdlib_module_names or any(not p.isidentifier() or p.startswith("__") for p in parts):
        raise refusal
    try:
        module = importlib.import_module(".".join(parts[:-1]))
    except ImportError as error:
        raise ReportgenError(
            f"{where}: {quoted(dotted)} cannot be imported ({error}). Install its package."
        ) from None
    if (kind := getattr(module, parts[-1], None)) is None:
        advice = suggestion(parts[-1], [name for name in dir(module) if name[0].isupper()], "classes")
        raise ReportgenError(f"{where}: there is no {quoted(dotted)}. {advice}")
    from sklearn.base import ClassifierMixin

    if not isinstance(kind, type) or not hasattr(kind, "fit"):
        raise refusal
    if not issubclass(kind, ClassifierMixin) and getattr(kind, "_estimator_type", None) != "classifier":
        raise refusal
    return kind
