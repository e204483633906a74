"""Turns a classifier's predictions into one HTML document that a model review can decide from."""

from .api import Report, evaluate
from .arrays import from_predictions
from .errors import ReportgenError
from .version import VERSION as __version__

__all__ = ["Report", "ReportgenError", "__version__", "evaluate", "from_predictions"]
