"""The config: its keys, and reading it from YAML or a mapping with every mistake located."""

from .loading import load_config
from .schema import Config, Dataset, Gate, Model, Rule, Slice, Threshold

__all__ = ["Config", "Dataset", "Gate", "Model", "Rule", "Slice", "Threshold", "load_config"]
