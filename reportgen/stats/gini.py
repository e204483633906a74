"""The Gini coefficient, which is the AUC on a scale from -1 to 1."""

from dataclasses import replace

from .blocks import Rowwise
from .intervals import Estimate


def gini(auc: Estimate) -> Estimate:
    influence = auc.influence
    return replace(
        auc,
        value=2 * auc.value - 1,
        low=2 * auc.low - 1,
        high=2 * auc.high - 1,
        se=None if auc.se is None else 2 * auc.se,
        one_row_variance=4 * auc.one_row_variance,
        widening=(4 * auc.widening[0], 4 * auc.widening[1]),
        influence=None if influence is None else lambda: Rowwise(lambda own: 2 * own, influence()),
    )
