"""The figures at each prevalence at which the model will be used."""

from reportgen.errors import ReportgenError
from reportgen.evaluation.prevalence import at_prevalence
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import metrics_data
from reportgen.stats.catalogue import in_table
from reportgen.stats.metric import In

from . import AtPrevalence, Transported


def measure(review: Review) -> None:
    if not (shares := review.config.prevalence):
        return
    if not review.words.binary:
        raise ReportgenError(
            f"{review.config.where('prevalence')}: prevalence applies to two classes, and this task is "
            f"{review.setting.task}. Remove it."
        )
    for model in review.models:
        model.record(Transported(at_prevalence=[_at(model, share) for share in dict.fromkeys(shares)]))


def _at(model: ReviewedModel, prevalence: float) -> AtPrevalence:
    estimates = at_prevalence(model, prevalence).estimates()
    shown = {metric.name: estimates[metric.name] for metric in in_table(In.PREVALENCE, "binary")}
    return AtPrevalence(prevalence=prevalence, metrics=metrics_data(shown))
