"""The config: its keys, and reading it from YAML or a mapping with every mistake located."""

from .breakdowns import Examples, Fairness, Slice, slicing_name
from .decisions import Accept, Amount, Costs, Rule, Threshold
from .gates import Gate
from .loading import load_config
from .models import Model
from .rows import CrossValidation, Dataset, Reference, Split, Time
from .schema import Card, Config

__all__ = [
    "Accept",
    "Amount",
    "Card",
    "Config",
    "Costs",
    "CrossValidation",
    "Dataset",
    "Examples",
    "Fairness",
    "Gate",
    "Model",
    "Reference",
    "Rule",
    "Slice",
    "Split",
    "Threshold",
    "Time",
    "load_config",
    "slicing_name",
]
