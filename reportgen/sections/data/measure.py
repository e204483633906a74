"""Checks of the rows themselves."""

from reportgen import wording as w
from reportgen.checks import FEW_EVENTS, Answer, clear, raised
from reportgen.evaluation.review import Review
from reportgen.vocabulary import Vocabulary

from . import ROWS_DROPPED, TOO_FEW_EVENTS, Unanswered


def measure(review: Review) -> None:
    review.answer(ROWS_DROPPED, None, _dropped(review.words))
    for model in review.models:
        if unanswered := review.predictions.unanswered.get(model.name):
            total, accuracy = review.predictions.design.total, model.decisions().metrics["accuracy"].value
            model.record(Unanswered(accuracy_with_unanswered=accuracy * total / (total + unanswered)))
    review.answer(TOO_FEW_EVENTS, None, _few_events(review.words))


def _dropped(words: Vocabulary) -> Answer[int]:
    if not (dropped := words.results["dropped"]):
        return clear(0)
    share = dropped / words.results["data"]["rows_read"]
    return raised(
        dropped,
        "caution" if share >= 0.01 else "note",
        f"{words.rows(dropped)} ({w.percent(share)}) lacked a label or a prediction and "
        f"{'was' if dropped == 1 else 'were'} left out.",
        f"Check that such {words.row_plural} are not the hard ones.",
    )


def _few_events(words: Vocabulary) -> Answer[list[str]]:
    """The evidence is the classes that have too few rows."""
    sizes = words.results["data"]["effective_counts"]
    few = [label for label, size in sizes.items() if size < FEW_EVENTS and (size or words.binary)]
    if not few:
        return clear(few)
    rarest = min(few, key=sizes.__getitem__)
    name, rows, size = words.name(rarest), words.results["class_counts"][rarest], sizes[rarest]
    if not rows:
        text = (
            f"No {words.row} is {name}, so these {words.row_plural} cannot show how well the two classes "
            "are told apart."
        )
        return raised(few, "caution", text, f"Evaluate on {words.row_plural} of both classes.")
    amount = f"only {words.rows(rows)}"
    if size < 0.9 * rows:
        amount = f"{words.rows(rows)}, worth about {w.plural(max(round(size), 1), 'independent one')}"
    text = f"{name} has {amount}: too few events for its figures to be sure or their intervals exact."
    if others := len(few) - 1:
        text += (
            f" {w.plural(others, f'other {words.noun} has', f'other {words.nouns} have')} too few as well."
        )
    return raised(
        few, "caution", text, f"Evaluate on {words.times_as_many(FEW_EVENTS / size)} before relying on them."
    )
