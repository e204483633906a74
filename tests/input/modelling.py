"""Reading a model's answers without evaluating them."""

from reportgen.config import load_config
from reportgen.sources import load_predictions


def predictions(table, model=None, dataset=None, **config):
    """For a DataFrame whose target is `y` or, if `table` is None, for `dataset.path`."""
    config |= {"dataset": {"target": "y", **(dataset or {})}} | ({"model": model} if model else {})
    return load_predictions(load_config(config), table)
