"""From a config to results: the half of a run that does not draw."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import ReportgenError

if TYPE_CHECKING:
    from .checks import Answers
    from .config import Config
    from .predictions import Predictions, Surface
    from .results import Results

ConfigSource = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Evaluation:
    results: "Results"
    answers: "Answers"
    surfaces: "list[Surface | None]"  # by model; they hold single rows, so they are drawn but never exported
    inputs: list[Path]


def evaluation_of(
    source: ConfigSource, data: Any = None, trust_pickle: bool = False, reference: Any = None
) -> Evaluation:
    # Imported here, so that the process that draws never pays for them.
    from .config import load_config
    from .sources import load_predictions, release_memory
    from .sources.tables import files

    config = load_config(source)
    if type(data).__module__.startswith("pyspark.sql"):
        from .sources.spark import load_from_spark

        if reference is not None:
            raise ReportgenError(
                "reference: this is not available for a Spark DataFrame. Save both as Parquet."
            )
        predictions = load_from_spark(config, data)
    else:
        predictions = load_predictions(config, data, trust_pickle, reference)
    release_memory()
    surfaces = [model.surface for model in predictions.models]
    return Evaluation(*_measured(config, predictions), surfaces, [p.resolve() for p in files.inputs(config)])


def _measured(config: "Config", predictions: "Predictions") -> "tuple[Results, Answers]":
    from .evaluation.gates import gate_results
    from .evaluation.review import Review
    from .sections import SECTIONS

    review = Review(config, predictions)
    results = review.results
    results["gates"] = gate_results(config, review.predictions, review.models, review.slicings)
    results["passed"] = all(gate["passed"] for gate in results["gates"])
    for section in SECTIONS:
        if half := section.half("measure"):
            half.measure(review)
    results["findings"] = review.findings()
    order = "reliability sweep best_thresholds curve gain lift_by_decile class_curves training cross_validation slices examples"
    model: Any
    for model in results["models"]:
        model.update({key: model.pop(key) for key in order.split() if key in model})
    return results, review.answers
