"""What has moved since the earlier rows: the classes, each model's scores and each inspected column."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.review import Review
from reportgen.predictions import Earlier, Output
from reportgen.progress import tracked
from reportgen.stats import drift
from reportgen.stats.arrays import Array
from reportgen.vocabulary import Vocabulary

from . import DRIFT, Drift, Move, Subject
from .bins import Binner, Bins, Categories

_SIZEABLE = 0.1  # the index beyond chance
_NEW = 0.02  # the share of rows in new categories, beyond chance
_CLASS_RATIO = 2  # by which a class must grow or shrink, where it is too rare to move the index
_EMPTIED = 0.5  # a rise in the share of empty cells that is an alarm
_TELLING = 150  # half the harmonic mean of the sizes, at which half a standard deviation is usually found
_SPELT_OUT = 2  # moves in the finding


def earlier_name(earlier: Earlier, words: Vocabulary) -> str:
    if earlier.role == "training":
        return f"the training {words.row_plural}"
    return "the reference" if earlier.name == "reference" else w.named(earlier.name)


def measure_drift(review: Review) -> dict[str, float]:
    """Answers the check, and returns each column's index."""
    given, earlier = review.given, review.given.earlier
    if not earlier:
        review.answer(DRIFT, None, not_checked("Name earlier rows under reference."))
        return {}
    search = _Search(review, earlier)
    moves, indices = [*search.classes(), *search.scores()], {}
    for name, then in tracked("Comparing the columns", list(earlier.columns.items())):
        bins = search.binner.of_column(then, given.columns[name])
        indices[name] = bins.psi
        moves += search.column(name, bins)
    moves.sort(key=lambda move: (move.kind != "emptied", move.subject != "column", -move.size))
    rate = "" if any(move.subject == "classes" for move in moves) else search.rate()
    compared = [] if rate else ["the labels" if review.words.multilabel else "the classes"]
    if search.runs:
        compared.append("the models’ outputs" if review.words.several else "the model’s output")
    compared += [w.plural(len(indices), "column")] if indices else []
    evidence = Drift(compared, earlier_name(earlier, review.words), moves, rate)
    size = 1 / (1 / earlier.design.effective_size + 1 / given.design.effective_size)
    review.answer(
        DRIFT, None, _finding(evidence) if moves else (clear if size >= _TELLING else unsure)(evidence)
    )
    return indices


class _Search:
    def __init__(self, review: Review, earlier: Earlier) -> None:
        self._review, self._earlier, self._words = review, earlier, review.words
        self.binner = Binner(earlier.design, review.given.design, review.config.min_slice_rows)
        # Out-of-fold scores come from other fits than the model's own, so they may differ by that alone.
        self.runs = [
            run
            for run in review.given.models
            if run.reference and not (earlier.trained_on and run.source == "fitted")
        ]
        self._alpha = ALPHA / (1 + len(self.runs) + len(earlier.columns))

    def classes(self) -> Iterator[Move]:
        yield from self._answers("classes", "", self._earlier.truth, self._review.given.truth)

    def rate(self) -> str:
        """A sure move in the share of positives, however small."""
        if not self._words.binary:
            return ""
        given, earlier = self._review.given, self._earlier
        then, now = (drift.Binned(rows.truth.astype(int), rows.design) for rows in (earlier, given))
        found = drift.surest(then, now, drift.single_bins(2)[1:], self._alpha)
        if found.p > self._alpha:
            return ""
        before, after = w.apart(found.before, found.after, w.percent)
        return (
            f"The share of {self._words.row_plural} that are {self._words.pos} has moved from {before} in "
            f"{earlier_name(earlier, self._words)} to {after}."
        )

    def scores(self) -> Iterator[Move]:
        for run in self.runs:
            assert run.reference
            then, now = (self._scores(output) for output in (run.reference.output, run.output))
            whose = f" of {w.named(run.name)}" if self._words.several else ""
            if then is None or now is None:
                before, after = run.reference.output.predicted, run.output.predicted
                assert before is not None and after is not None
                yield from self._answers("score", run.name, before, after, whose)
                continue
            moves = []
            for k, (before, after) in enumerate(zip(then, now)):
                label = f" for {self._words.name(self._review.given.classes[k])}" if len(now) > 1 else ""
                noun = "confidence" if self._review.given.task == "multiclass" else "score"
                bins = self.binner.of_numbers(before, after, run.output.scale.probability)
                moves += self._shifted("score", run.name, f"the {noun}{whose}{label}", bins, len(now))
            yield from sorted(moves, key=lambda move: -move.size)[:1]

    def column(self, name: str, bins: Bins) -> list[Move]:
        if not isinstance(bins.values, Categories):
            return self._shifted("column", name, w.named(name), bins)
        then, now, count, common = bins.values
        new, chance = drift.unseen(then, now, count)
        if new.p > self._alpha / 2 or new.after - chance < _NEW:
            return self._shifted("column", name, w.named(name), bins, 2)
        largest = [
            k for k in np.argsort(-bins.after, kind="stable") if k < len(common) and not bins.before[k]
        ]
        number = np.count_nonzero(new.chosen)
        text = (
            f"{w.percent(new.after)} of the {self._words.row_plural} are in "
            f"{'a new category' if number == 1 else f'{number:,} new categories'} of {w.named(name)}"
        )
        if largest:
            names = w.joined([w.named(common[k]) for k in largest], 3)
            text += f" ({'' if len(largest) == number else 'among them '}{names})"
        return [Move("column", name, "new", max(bins.excess, new.after), w.named(name), text, bins.shown())]

    def _scores(self, output: Output) -> Array | None:
        scores = output.own_scores(self._review.given.task)
        return None if scores is None else np.atleast_2d(scores)

    def _answers(self, subject: Subject, name: str, then: Array, now: Array, whose: str = "") -> list[Move]:
        """True or predicted classes. Of several labels, the one that has moved most stands for all."""
        given, noun = self._review.given, "true" if subject == "classes" else "predicted"
        names = [given.names[label] for label in given.classes]
        if now.ndim == 1:
            bins = self.binner.of_categories(then.astype(int), now.astype(int), names, "invalid")
            return self._shifted(subject, name, f"the {noun} class{whose}", bins, rare_too=True)
        moves = []
        for label, before, after in zip(names, then, now):
            bins = self.binner.of_categories(
                1 - before.view(np.int8), 1 - after.view(np.int8), ["present", "absent"]
            )
            title = f"the {noun} label {w.named(label)}{whose}"
            moves += self._shifted(subject, name, title, bins, len(names), rare_too=True)
        return sorted(moves, key=lambda move: -move.size)[:1]

    def _shifted(
        self, subject: Subject, name: str, title: str, bins: Bins, tests: int = 1, rare_too: bool = False
    ) -> list[Move]:
        contrasts = bins.contrasts
        if bins.excess < _SIZEABLE:
            low, high = np.minimum(bins.before, bins.after), np.maximum(bins.before, bins.after)
            contrasts = contrasts[high > _CLASS_RATIO * low] if rare_too else contrasts[:0]
            tests *= len(bins.contrasts) // max(len(contrasts), 1)
        if not len(contrasts):
            return []
        found = drift.surest(bins.then, bins.now, contrasts, self._alpha / tests)
        if found.p > self._alpha / tests:
            return []
        emptied = subject == "column" and bins.after[-1] - bins.before[-1] >= _EMPTIED
        if emptied:
            found = drift.Contrast(
                drift.single_bins(len(bins.after))[-1], bins.before[-1], bins.after[-1], found.p
            )
        before, after = w.apart(found.before, found.after, w.percent)
        text = (
            f"{title} is {bins.described(found.chosen)} in {after} of the {self._words.row_plural}, against "
            f"{before} before"
        )
        return [
            Move(subject, name, "emptied" if emptied else "shifted", bins.excess, title, text, bins.shown())
        ]


def _finding(evidence: Drift) -> Answer[Drift]:
    moves = evidence.moves
    text = f"Compared with {evidence.earlier}, " + "; ".join(move.text for move in moves[:_SPELT_OUT]) + "."
    if others := [move.title for move in moves[_SPELT_OUT:]]:
        text += f" {w.capital(w.joined(others))} {'has' if len(others) == 1 else 'have'} moved too."
    columns = [move.name for move in moves if move.subject == "column"]
    if moves[0].kind == "emptied":
        return raised(evidence, "alarm", text, "Find why it is no longer filled in.", columns)
    action = "Find whether the population has changed, or the way that the data is made."
    return raised(evidence, "caution", text, action, columns)
