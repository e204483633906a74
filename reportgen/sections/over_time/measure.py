"""The figures in each period, and whether they change."""

from reportgen.checks import Answer, not_checked
from reportgen.evaluation.partitions import Partition
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.stats.forecasts import forecast

from . import CHANGED_OVER_TIME, Change, Followed, HasTime, Timeline
from .history import History


def measure(review: Review) -> None:
    partition, dates, time = review.periods, review.predictions.time, review.config.dataset.time
    if not (partition and dates and time):
        for model in review.models:
            review.answer(CHANGED_OVER_TIME, model, not_checked("Name a column of dates under dataset.time."))
        return
    places = {name: place for place, name in enumerate(dates.periods().names) if name in partition.parts}
    positions = {name: place - min(places.values()) for name, place in places.items()}
    timeline = Timeline(
        column=time.column,
        every=dates.every,
        positions=positions,
        undated=partition.unplaced,
        withheld=partition.withheld,
    )
    review.record(HasTime(time=timeline))
    for model in review.models:
        model.record(Followed(periods=model.parts(partition)))
        answer = _answer(review, model, partition) if len(positions) > 1 else Answer("unsure")
        review.answer(CHANGED_OVER_TIME, model, answer)


def _answer(review: Review, model: ReviewedModel, partition: Partition) -> Answer[Change]:
    """A model's own labels can break while its scores stay sound, so they are followed too."""
    found, sample = History(review, model, partition, model.forecast).answer(), model.sample
    if found.severity == "alarm" or model.forecast.about != "risk" or sample.output.predicted is None:
        return found
    of_labels = forecast(sample.truth, sample.output.predicted, sample.design)
    other = History(review, model, partition, of_labels).answer()
    return other if other.severity == "alarm" else found
