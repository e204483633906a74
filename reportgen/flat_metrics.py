"""Each model's overall figures as one flat mapping of numbers, which is what experiment trackers take."""

from .results import Results


def flat_metrics(results: Results) -> dict[str, float]:
    """Such as `roc_auc`, `roc_auc_low` and `roc_auc_high`. What is undefined is left out."""
    models = results["models"]
    flat: dict[str, float] = {}
    for model in models:
        prefix = f"{model['name']}." if len(models) > 1 else ""
        for name, estimate in model["metrics"].items():
            numbers = {"": estimate["value"], "_low": estimate.get("low"), "_high": estimate.get("high")}
            flat |= {prefix + name + end: float(n) for end, n in numbers.items() if n is not None}
    return flat
