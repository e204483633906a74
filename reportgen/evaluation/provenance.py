"""What a reviewer needs to repeat the run, and nothing about the machine that it ran on."""

import hashlib
import math
import platform
import re
import sys
from typing import Any

import numpy as np

from reportgen.config import Config
from reportgen.config.origin import dotted
from reportgen.predictions import File, Predictions
from reportgen.results import Provenance
from reportgen.version import VERSION

# From a root, a drive, a home folder or a URL, or through a parent folder.
_OUTSIDE = re.compile(r"^([\\/~]|[A-Za-z]:[\\/]|\w+://)|(^|[\\/])\.\.([\\/]|$)")
_PATH_KEYS = ("path", "file", "params", "previous")
_HASHED_IDS = 10_000


def provenance(config: Config, predictions: Predictions, previous_sha256: str | None) -> Provenance:
    previous = [File("previous", config.previous or "", previous_sha256)] if previous_sha256 else []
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
        "weights_sha256": _weights_sha256(predictions),
        "ids_sha256": _ids_sha256(predictions),
        "files": [
            {"role": f.role, "name": without_folders(f.name), "sha256": f.sha256}
            for f in (*predictions.files, *previous)
        ],
        "versions": {"reportgen": VERSION, "python": platform.python_version(), **versions},
        "seed": config.seed,
        "overridden": list(dict.fromkeys(map(dotted, config.origin.overridden))),
        "config": _plain(config.model_dump(by_alias=True, exclude_unset=True), False),
    }


def without_folders(text: str) -> str:
    """A path that may lead out of the config's folder keeps only its end."""
    return re.split(r"[\\/]", text.rstrip("\\/"))[-1] if _OUTSIDE.search(text) else text


def _weights_sha256(predictions: Predictions) -> str | None:
    weights = predictions.design.weight
    return None if weights is None else hashlib.sha256(np.ascontiguousarray(weights).data).hexdigest()


def _ids_sha256(predictions: Predictions) -> str | None:
    """Of evenly spaced rows, since spelling out millions of ids would take longer than the evaluation."""
    if predictions.ids is None:
        return None
    rows = predictions.truth.shape[-1]
    ids = predictions.ids(list(range(0, rows, math.ceil(rows / _HASHED_IDS))))
    return hashlib.sha256("\0".join(ids).encode(errors="replace")).hexdigest()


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
