"""Whether two-class scores have stopped ranking some rows, though they rank others."""

from reportgen.checks import NOTICEABLE
from reportgen.results import EstimateData
from reportgen.stats.catalogue import METRICS

_LEFT = 0.2  # of the others' lead over chance, up to which the ranking counts as gone


def chance(metric: str) -> float:
    """The AUC or Gini of scores that say nothing."""
    return sum(METRICS[metric].range) / 2


def ranks(metric: str, figure: EstimateData) -> bool:
    """Whether it is surely and noticeably above chance."""
    (least, most), low = METRICS[metric].range, figure.get("low")
    return low is not None and low > chance(metric) + NOTICEABLE * (most - least)


def ranking_is_lost(metric: str, there: EstimateData, elsewhere: EstimateData) -> bool:
    """The caller tests whether the two figures surely differ."""
    if there["value"] is None or elsewhere["value"] is None:
        return False
    lead, usual = there["value"] - chance(metric), elsewhere["value"] - chance(metric)
    return ranks(metric, elsewhere) and lead <= _LEFT * usual
