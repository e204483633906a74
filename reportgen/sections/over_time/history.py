"""Whether one model changes over time, where, and in what."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, NOTICEABLE, Answer, Severity, clear, raised, unsure
from reportgen.evaluation.assessment import Assessment
from reportgen.evaluation.partitions import Partition
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.results import difference_data, estimate_data
from reportgen.sections.stability.ranking import ranking_is_lost, ranks
from reportgen.stats.arrays import Array, logit
from reportgen.stats.blocks import sums
from reportgen.stats.catalogue import METRICS
from reportgen.stats.departures import Fault
from reportgen.stats.forecasts import Forecast
from reportgen.stats.many_classes import proportion
from reportgen.stats.unpaired import Measured, unpaired

from . import Change, Contrast
from .outages import constant_periods, unranked_periods
from .search import Suspect, suspects, thirds, with_its_like
from .spans import span

_SIZEABLE = 0.03  # a fall in AUC or accuracy
_MIX = 0.3  # a change in a class's log-odds
_ODDS_RATIO = 0.7  # a fall in its logarithm, by which it halves
_JUDGED = 6  # of the surest suspects, whose size is then measured
_SHARE = "alert_rate"  # a share of rows is written as this metric is


class History:
    """One model on the rows of the measured periods, which are numbered in order from 0."""

    def __init__(
        self, review: Review, model: ReviewedModel, partition: Partition, forecast: Forecast
    ) -> None:
        self.words, self.model, self.columns = review.words, model, partition.columns
        self.partition = partition
        self.names, self.rows = list(partition.parts), list(partition.parts.values())
        self.forecast, sample = forecast, model.sample
        period = partition.index(sample.design.size)
        if period.max() == len(self.names):
            placed = np.flatnonzero(period < len(self.names))
            self.forecast, period, sample = self.forecast.take(placed), period[placed], sample.take(placed)
        self.period, self.sample = period, sample
        self.mass = sums(period, len(self.names), sample.design.mass)
        # The figure that says how large a change is must not move with the class mix alone, where one can.
        self.metric = (
            "balanced_accuracy" if self.words.binary else "f1_micro" if self.words.multilabel else "accuracy"
        )
        if self.forecast.about == "risk":
            of_auc = METRICS[self.words.primary].paired_test == "DeLong"  # as Gini is
            self.metric = self.words.primary if of_auc else self.words.auc

    def answer(self) -> Answer[Change]:
        """A third of `ALPHA` goes to the test of harder rows. The class mix gives only a note."""
        if self.forecast.about == "risk" and (outage := self._constant() or self._unranked()):
            return outage
        for suspect in suspects(self.forecast, self.period, self.mass, 2 * ALPHA / 3)[:_JUDGED]:
            if answer := self._fault(with_its_like(suspect, self.forecast, self.period, ALPHA)):
                return answer
        trend, mix = self._contrast(*thirds(self.mass)), self._class_mix()
        harder = _falls(trend, NOTICEABLE) and (trend.gap["p"] or 0) / 2 <= ALPHA / 3
        if harder and not self._only_trades(*thirds(self.mass)) and (self.words.binary or not mix):
            text = f"{self._fall(trend)} The {self.words.row_plural} have grown harder to tell apart."
            action = f"Find what has changed about the {self.words.row_plural}, and expect the later figure."
            return self._raised(Change("difficulty", trend), "caution", text, action)
        if mix:
            return mix
        ruled_out = trend.gap["low"] is not None and trend.gap["low"] > -NOTICEABLE * _span(self.metric)
        return clear(Change(None, trend)) if ruled_out else unsure(Change(None, trend))

    def _constant(self) -> Answer[Change] | None:
        contrast = self._against_the_rest(constant_periods(self.model.sample, self.rows))
        if not (contrast and ranks(self.metric, contrast.elsewhere)):
            return None
        text = (
            f"The scores are constant {span(contrast.periods, self.names)}, so they tell no "
            f"{self.words.row_plural} apart there. {METRICS[self.metric].title} is "
            f"{w.value(self.metric, contrast.elsewhere)} "
            f"{span(contrast.others, self.names, contrast.periods)}."
        )
        action = "Find why the scoring failed then, such as a fallback value or inputs that stopped arriving."
        return raised(Change("constant", contrast), "alarm", text, action, self.columns)

    def _unranked(self) -> Answer[Change] | None:
        """The periods are chosen by their figures, so the test allows for every run of them."""
        usual = self.model.results["metrics"]["roc_auc"]["value"] or 0
        parts = list(self.model.parts(self.partition).values())
        contrast = self._against_the_rest(unranked_periods(parts, usual) if usual > 0.5 else [])
        if not (contrast and ranking_is_lost(self.metric, contrast.there, contrast.elsewhere)):
            return None
        if contrast.gap["p"] is None or contrast.gap["p"] * len(parts) ** 2 > ALPHA:
            return None
        text = f"The scores rank little or no better than chance in some periods. {self._fall(contrast)}"
        action = "Find what broke then, in the inputs or in how scores and outcomes are joined."
        return self._raised(Change("no ranking", contrast), "alarm", text, action)

    def _against_the_rest(self, periods: list[int]) -> Contrast | None:
        others = sorted(set(range(len(self.names))) - set(periods))
        return self._contrast(periods, others) if periods and others else None

    def _fault(self, suspect: Suspect) -> Answer[Change] | None:
        """None where the departure, though sure, is too small to matter."""
        departure, contrast = suspect.departure, self._contrast(suspect.periods, suspect.others)
        risk = self.forecast.about == "risk"
        fell = _falls(contrast, _SIZEABLE) and (departure.slope < 1 if risk else departure.offset > 0)
        if not (fell or departure.fault) or self._only_trades(suspect.periods, suspect.others):
            return None
        lasting = suspect.periods[-1] == len(self.names) - 1
        severity: Severity = (
            "alarm" if lasting and (departure.fault or _falls(contrast, NOTICEABLE)) else "caution"
        )
        cause = "Find what changed then" if lasting else "Find what happened then, and whether it can recur"
        shifted = departure.fault in (Fault.UNDERSTATED, Fault.OVERSTATED)
        calibrated = self.model.scores.scale.calibrated
        subject = "The calibration" if calibrated else "The rate at the same scores"
        if risk and fell:
            text = (
                f"The ranking {'has weakened' if lasting else 'was weaker for a time'}. "
                f"{self._fall(contrast)}"
            )
            text += f" {subject} moved too: {self._rates(suspect)}" if shifted else ""
            action = f"{cause}; recalibrating alone will not restore it." if lasting else f"{cause}."
            return self._raised(Change("ranking", contrast), severity, text, action)
        if risk:
            where = span(contrast.periods, self.names)
            how = self._rates(suspect) if shifted else "the scores are too extreme, beside the other periods."
            text = f"{subject} moved, with no clear fall in the ranking: {where}, {how}"
            remedy = "recalibrate" if calibrated else "review the thresholds"
            action = f"{cause}, and {remedy} on recent {self.words.row_plural}." if lasting else f"{cause}."
            return self._raised(
                Change("calibration" if calibrated else "rate", contrast), severity, text, action
            )
        text = self._fall(contrast)
        if not fell:
            observed, expected = w.apart(departure.observed, departure.expected, w.percent)
            text = (
                f"{w.capital(span(contrast.periods, self.names))}, {observed} of the answers are wrong, "
                f"where like {self.words.row_plural} {span(contrast.others, self.names, contrast.periods)} "
                f"give {expected}."
            )
        return self._raised(Change("mistakes", contrast), severity, text, f"{cause}.")

    def _only_trades(self, periods: list[int], others: list[int]) -> bool:
        """Whether two-class labels just swap misses for false alarms, as sound ones do when the mix moves.

        That leaves the odds ratio between answer and truth about as it was.
        """
        if not self.forecast.by_class:
            return False
        mass, wrong = self.forecast.tables(
            2 * self.period.astype(np.int64) + self.forecast.cell, 2 * len(self.names)
        )
        here, there = (
            logit((wrong.reshape(-1, 2)[own].sum(axis=0) + 0.5) / (mass.reshape(-1, 2)[own].sum(axis=0) + 1))
            for own in (periods, others)
        )
        return bool((here - there).min() < 0 and (here - there).sum() < _ODDS_RATIO)

    def _raised(self, change: Change, severity: Severity, text: str, action: str) -> Answer[Change]:
        if self.words.binary and self._fewer_events_lately(change.contrast):
            action = (
                "First check that the latest outcomes are complete: the rate falls there, as it does when "
                f"they have not had time to show. {action}"
            )
        return raised(change, severity, text, action, self.columns)

    def _fewer_events_lately(self, contrast: Contrast) -> bool:
        own, others = ([self.names.index(n) for n in names] for names in (contrast.periods, contrast.others))
        late, early = (others, own) if own[-1] < others[0] else (own, others)
        if late[-1] < len(self.names) - 1:
            return False
        return unpaired(*(_share(self.model, self._within(side), 1) for side in (late, early))).high < 0

    def _fall(self, contrast: Contrast) -> str:
        name = contrast.metric
        there, elsewhere = w.against(name, contrast.there, contrast.elsewhere["value"] or 0)
        return (
            f"{METRICS[name].title} is {there} {span(contrast.periods, self.names)}, against {elsewhere} "
            f"{span(contrast.others, self.names, contrast.periods)}."
        )

    def _rates(self, suspect: Suspect) -> str:
        observed, expected = w.apart(suspect.departure.observed, suspect.departure.expected, w.percent)
        others, own = ([self.names[n] for n in numbers] for numbers in (suspect.others, suspect.periods))
        return (
            f"{observed} of the {self.words.row_plural} are {self.words.pos}, where the same scores meant "
            f"{expected} {span(others, self.names, own)}."
        )

    def _within(self, periods: list[int]) -> Array:
        return np.concatenate([self.rows[number] for number in periods])

    def _contrast(self, periods: list[int], others: list[int]) -> Contrast:
        there, elsewhere = (
            self.model.take(self._within(own)).measured(self.metric) for own in (periods, others)
        )
        assert there and elsewhere
        return self._contrasted(self.metric, periods, others, there, elsewhere)

    def _contrasted(
        self, metric: str, periods: list[int], others: list[int], a: Measured, b: Measured
    ) -> Contrast:
        own, other = ([self.names[number] for number in numbers] for numbers in (periods, others))
        gap = difference_data(unpaired(a, b))
        return Contrast(metric, own, other, estimate_data(a.estimate), estimate_data(b.estimate), gap)

    def _class_mix(self) -> Answer[Change] | None:
        """A note where a class grows commoner or rarer, but the model's answers keep up with that."""
        if self.words.multilabel:
            return None
        classes = self.words.results["classes"]
        for periods, others, label in self._mix_candidates(len(classes)):
            a, b = (_share(self.model, self._within(own), label) for own in (periods, others))
            contrast = self._contrasted(_SHARE, periods, others, a, b)
            moved = np.ptp(logit(np.clip([a.estimate.value, b.estimate.value], 1e-9, 1 - 1e-9)))
            p = contrast.gap["p"]
            if moved > _MIX and p is not None and p * (len(self.names) + 1) * (len(classes) - 1) <= ALPHA:
                there, elsewhere = w.apart(a.estimate.value, b.estimate.value, w.percent)
                text = (
                    f"Only the class mix is shown to have moved: {there} of the {self.words.row_plural} are "
                    f"{self.words.name(classes[label])} {span(contrast.periods, self.names)}, against "
                    f"{elsewhere} {span(contrast.others, self.names, contrast.periods)}."
                )
                action = "Figures that depend on the mix, such as precision and accuracy, move with it."
                return self._raised(Change("class mix", contrast), "note", text, action)
        return None

    def _mix_candidates(self, classes: int) -> Iterator[tuple[list[int], list[int], int]]:
        """The last third and the oddest period, each with the class whose share differs most there."""
        count = len(self.names)
        index = self.period.astype(np.int64) * classes + self.sample.truth
        table = sums(index, count * classes, self.sample.design.mass).reshape(count, classes)
        expected = np.outer(self.mass, table.sum(axis=0) / table.sum())
        oddest = int(((table - expected) ** 2 / np.maximum(expected, 1e-300)).sum(axis=1).argmax())
        for periods, others in (thirds(self.mass), ([oddest], [n for n in range(count) if n != oddest])):
            here, there = (table[own].sum(axis=0) / table[own].sum() for own in (periods, others))
            yield periods, others, 1 if classes == 2 else int(np.abs(np.sqrt(here) - np.sqrt(there)).argmax())


def _share(model: Assessment, rows: Array, label: int) -> Measured:
    design = model.sample.design.take(rows)
    return Measured(
        proportion(model.sample.truth[rows] == label, design), design.level, design.degrees_of_freedom
    )


def _falls(contrast: Contrast, size: float) -> bool:
    gap = contrast.gap
    return (
        gap["high"] is not None
        and gap["high"] < 0
        and (gap["difference"] or 0) <= -size * _span(contrast.metric)
    )


def _span(name: str) -> float:
    return METRICS[name].range[1] - METRICS[name].range[0]
