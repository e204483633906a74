"""Opening a fitted model's file without running anything that the user has not trusted."""

from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError, listed

from .native import open_native

# Plain data and pure functions that skops does not list. Trees are not: their indices go unchecked.
_TRUSTED = {"numpy.dtype"}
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
                f"{where}: {path.name} holds types that could run code or read memory unchecked "
                f"({listed(distrusted)}). If you trust its source, run with --trust-pickle (in Python, "
                "trust_pickle=True)."
            )
        return io.load(path, trusted=unknown)
    if suffix not in (".joblib", ".pkl", ".pickle"):
        if (model := open_native(path, where)) is not None:
            return model
        raise ReportgenError(
            f"{where}: {path.name} is not a saved model that reportgen reads. Those are .skops, .joblib and "
            ".pkl files, XGBoost's .json and .ubj, and LightGBM's text."
        )
    if not trust:
        raise ReportgenError(
            f"{where}: opening {path.name} can run any code. If you trust its source, run with "
            "--trust-pickle (in Python, trust_pickle=True); or save the model as .skops."
        )
    import joblib

    return joblib.load(path)
