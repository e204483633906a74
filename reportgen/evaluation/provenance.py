"""What a reviewer needs to repeat the run, and nothing about the machine that it ran on."""

import hashlib
import math
import platform
import re
import sys
from typing import Any

import numpy as np

from reportgen.config import Config
from reportgen.predictions import Predictions
from reportgen.results import Data
from reportgen.version import VERSION

_PATH = re.compile(r"(/|~|\\\\|\.\./\.\./|[A-Za-z]:[\\/]).*")
_PATH_KEYS = ("path", "file", "params")


def provenance(config: Config, predictions: Predictions) -> Data:
    labels = hashlib.sha256("\0".join(predictions.classes).encode())
    for values in (predictions.truth, predictions.design.count):
        labels.update(b"" if values is None else np.ascontiguousarray(values).data)
    packages = ["numpy", "pyarrow"]
    for model in config.all_models:
        if not model.loaded:
            source = model.estimator if isinstance(model.estimator, str) else type(model.estimator).__module__
            packages += ["sklearn", source.split(".")[0]]
    versions = {
        name: str(v) for name in packages if (v := getattr(sys.modules.get(name), "__version__", None))
    }
    return {
        "config_sha256": config.origin.sha256,
        "data_sha256": predictions.files[0].sha256,
        "labels_sha256": labels.hexdigest(),
        "files": [
            {"role": f.role, "name": without_folders(f.name), "sha256": f.sha256} for f in predictions.files
        ],
        "versions": {"reportgen": VERSION, "python": platform.python_version(), **versions},
        "seed": config.seed,
        "config": _plain(config.model_dump(by_alias=True, exclude_unset=True), False),
    }


def without_folders(text: str) -> str:
    """A path that starts from the root or a home folder keeps only its end."""
    return re.split(r"[\\/]", text.rstrip("\\/"))[-1] if _PATH.fullmatch(text) else text


def _plain(value: Any, may_be_path: bool) -> Any:
    """The config as JSON: objects go by their type's name."""
    if isinstance(value, dict):
        return {str(key): _plain(item, may_be_path or key in _PATH_KEYS) for key, item in value.items()}
    if isinstance(value, list | tuple) and not hasattr(value, "fit"):
        return [_plain(item, may_be_path) for item in value]
    if isinstance(value, str):
        return without_folders(value) if may_be_path else str(value)
    if isinstance(value, float | np.floating):
        return float(value) if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, int) else f"<{type(value).__name__}>"
