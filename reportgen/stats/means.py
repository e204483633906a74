"""A share of an amount, such as the part of the money at stake that is caught."""

import numpy as np

from .arrays import Array
from .catalogue import METRICS
from .design import Design
from .intervals import Estimate, Linear, effective_wilson


def share_of_amount(name: str, hits: Array, amounts: Array, design: Design) -> Estimate:
    """It is a proportion in which each row weighs its amount, so a few large ones make it unsure."""
    total = float(design.weighted(amounts).sum())
    if not total > 0:
        return Estimate.undefined(METRICS[name])
    value = float(design.weighted(amounts * hits).sum()) / total
    linear = Linear.of_rows(value, amounts * (hits - value) / total, design)
    rows = total**2 / design.row_variance(amounts)
    units = total**2 / float(design.squared_sums(amounts, np.zeros(design.size, np.int8), 1)[0])
    return effective_wilson(linear, design, rows, units)
