"""The config: its keys, and reading it from YAML or a mapping with every mistake located."""

from .breakdowns import Slice, slicing_name
from .decisions import Costs, Rule, Threshold
from .gates import Gate
from .loading import load_config
from .models import Model
from .rows import CrossValidation, Dataset, Split
from .schema import Card, Config

__all__ = [
    "Card",
    "Config",
    "Costs",
    "CrossValidation",
    "Dataset",
    "Gate",
    "Model",
    "Rule",
    "Slice",
    "Split",
    "Threshold",
    "load_config",
    "slicing_name",
]
