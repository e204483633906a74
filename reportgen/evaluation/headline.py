"""The metrics of the summary. The first with a better direction is the primary one."""

from collections.abc import Sequence

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed
from reportgen.results import ModelResults
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import in_table
from reportgen.stats.metric import In

RARE = 0.12  # the smallest class as a share of the largest, up to which accuracy says little about it
EVEN = 0.8  # the same, from which the classes are of about one size


def headline(config: Config, task: str, models: Sequence[ModelResults], shares: Array) -> list[str]:
    """As configured; or else those that say most here, with no two that say the same."""
    known = dict.fromkeys(name for model in models for name in model["metrics"])
    for position, name in enumerate(config.headline or []):
        if name not in known:
            raise ReportgenError(
                f"{config.where('headline', position)}: the report has no {name}. It has {listed(known, 60)}."
            )
    if config.headline:
        return list(dict.fromkeys(config.headline))
    balance = shares[shares > 0].min(initial=1) / shares.max() if task != "multilabel" else 0.5
    metrics = sorted(in_table(In.HEADLINE, task), key=lambda metric: metric.priority)
    names = [m.name for m in metrics if m.name in known and not (m.follows_accuracy and balance >= EVEN)]
    if balance <= RARE or (task == "binary" and _tuned_for_something_else(config)):
        lead = "balanced_accuracy" if task != "binary" or not any(m["scale"] for m in models) else None
        names = list(dict.fromkeys(lead if lead and name == "accuracy" else name for name in names))
        names = [*(name for name in names if name != "accuracy"), "accuracy"]
    if config.costs and "accuracy" in names and _costs_are_errors(models):
        names.remove("accuracy")
    shared = next(name for name in names if all(name in model["metrics"] for model in models))
    return list(dict.fromkeys([shared, *names]))[: 5 if len(models) > 1 else 6]


def _tuned_for_something_else(config: Config) -> bool:
    """Whether the config says that accuracy is not the aim: by costs, a rule or a threshold off a half."""
    firsts = [(model.thresholds or config.thresholds or [0.5])[0] for model in config.all_models]
    return bool(config.costs) or any(first != 0.5 for first in firsts)


def _costs_are_errors(models: Sequence[ModelResults]) -> bool:
    pairs = ((model["metrics"]["expected_cost"], model["metrics"]["error_rate"]) for model in models)
    return all(abs((cost["value"] or 0) - (error["value"] or 0)) < 1e-12 for cost, error in pairs)
