"""From a config to validated `Predictions`. The only code that knows file formats or scikit-learn."""

from .loading import load_predictions, release_memory

__all__ = ["load_predictions", "release_memory"]
