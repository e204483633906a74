"""From a config to results: the half of a run that does not draw."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import ReportgenError

if TYPE_CHECKING:
    from .checks import Answers
    from .results import Results
    from .sections.mistakes.listing import Listing

ConfigSource = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Evaluation:
    results: "Results"
    answers: "Answers"
    drawn: list[object]  # what figures need beyond the results; it is never exported
    omitted: set[str]  # the anchors of the sections to leave off the page
    inputs: list[Path]
    mistakes: "Listing | None" = None  # only in the process that read the rows
    mistakes_csv: str = ""  # for the process that writes, if it has asked


def evaluation_of(
    source: ConfigSource,
    data: Any = None,
    trust_pickle: bool = False,
    reference: Any = None,
    settings: Sequence[str] = (),
) -> Evaluation:
    # Imported here, so that the process that draws never pays for them.
    from .config import load_config
    from .evaluation.gates import gate_results
    from .evaluation.previous import read_previous
    from .evaluation.review import Review
    from .sections import SECTIONS, omitted_by
    from .sections.mistakes.listing import Listing
    from .sources import load_predictions, release_memory
    from .sources.tables import files

    config = load_config(source, settings)
    omitted, previous = omitted_by(config), read_previous(config)
    if in_spark := type(data).__module__.startswith("pyspark.sql"):
        from .sources.spark import load_from_spark

        if reference is not None:
            raise ReportgenError(
                "reference: this is not available for a Spark DataFrame. Save both as Parquet."
            )
        predictions = load_from_spark(config, data)
    else:
        predictions = load_predictions(config, data, trust_pickle, reference)
    release_memory()
    review = Review(config, predictions, previous)
    for section in sorted(SECTIONS, key=lambda section: section.last):
        section.measure(review)
    review.conclude(gate_results(review))
    inputs = [path.resolve() for path in files.inputs(config)]
    mistakes = None if in_spark else Listing(review)
    return Evaluation(review.results, review.answers, review.drawn, omitted, inputs, mistakes)
