"""A line for each check, with its outcome for each model."""

from typing import Any

from reportgen import wording as w
from reportgen.checks import Answer, Check
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Lead, Shown, View

_OUTCOMES = {
    "raised": "Raised",
    "clear": "Clear",
    "unsure": "Too few {rows} to tell",
    "not_checked": "Not checked",
}
_WORST_FIRST = ("Alarm", "Caution", "Note")


def show(view: View) -> Shown:
    by_check: dict[Check[Any], dict[str | None, Answer[Any]]] = {}
    for (check, model), answer in sorted(view.answers.items(), key=lambda item: item[0][0].rank):
        by_check.setdefault(check, {})[model] = answer
    rows = [_row(view, check, answers) for check, answers in by_check.items()]
    table = Table(
        "What was checked", t.headings("Question", "Outcome"), rows, "prose compact checks quiet-caption"
    )
    return Shown(
        lead=Lead(_lead(view, [list(answers.values()) for answers in by_check.values()])), tables=[table]
    )


def _lead(view: View, checks: list[list[Answer[Any]]]) -> str:
    """Each check counts once, under the worst of its models' answers."""
    kinds = {"loud": 0, "noted": 0, "unsure": 0, "clear": 0, "not_checked": 0}
    for answers in checks:
        found = {
            a.status if a.status != "raised" else "noted" if a.severity == "note" else "loud" for a in answers
        }
        kinds[next(kind for kind in kinds if kind in found)] += 1
    phrases = {
        "loud": ("raises an alarm or a caution", "raise an alarm or a caution"),
        "noted": ("gives a note", "give a note"),
        "unsure": (f"has too few {view.row_plural} to tell", f"have too few {view.row_plural} to tell"),
        "clear": ("is clear", "are clear"),
        "not_checked": ("could not be made", "could not be made"),
    }
    parts = [w.plural(count, *phrases[kind]) for kind, count in kinds.items() if count]
    return f"Of {len(checks)} checks, {w.joined(parts, 5)}."


def _row(view: View, check: Check[Any], answers: dict[str | None, Answer[Any]]) -> Row:
    by_outcome: dict[str, list[str]] = {}
    for model, answer in answers.items():
        by_outcome.setdefault(_outcome(view, answer), []).append(w.isolated(model or ""))
    everyone = len(by_outcome) == 1 and (len(answers) == len(view.models) or None in answers)
    ordered = sorted(by_outcome, key=lambda outcome: (*_WORST_FIRST, outcome).index(outcome))
    text = "; ".join(
        outcome if everyone else f"{outcome} ({w.joined(by_outcome[outcome])})" for outcome in ordered
    )
    advice = next((a.text for a in answers.values() if a.status == "not_checked"), "")
    made = [answer for answer in answers.values() if answer.status != "not_checked"]
    question = check.question.format(row=view.row, rows=view.row_plural)
    outcome = Cell(
        f"{text}." if advice else text,
        aside=advice,
        style=f"is-{ordered[0].lower()}" if ordered[0] in _WORST_FIRST else "",
    )
    section = next((answer.section or check.section for answer in made), "")
    return Row([Cell(question, link=section), outcome], "" if made else "quiet")


def _outcome(view: View, answer: Answer[Any]) -> str:
    if answer.status == "raised" and answer.severity:
        return answer.severity.capitalize()
    return _OUTCOMES[answer.status].format(rows=view.row_plural)
