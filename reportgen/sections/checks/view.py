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
    "unsure": "Too few to tell",
    "not_checked": "Not checked",
}
_WORST_FIRST = ("Alarm", "Caution", "Note")
_STYLE = "prose compact checks"

ByModel = dict[str | None, Answer[Any]]
_LOUDNESS: dict[str | None, str] = {"alarm": "loud", "caution": "loud"}


def show(view: View) -> Shown:
    by_check: dict[Check[Any], ByModel] = {}
    for (check, model), answer in sorted(view.answers.items(), key=lambda item: item[0][0].rank):
        by_check.setdefault(check, {})[model] = answer
    made = {check: own for check, own in by_check.items() if _made(own)}
    gravest_first = sorted(made, key=lambda check: min(map(_gravity, made[check].values())))
    outcomes = [_row(view, check, made[check]) for check in gravest_first]
    wanting = [
        Row([Cell(_question(view, check), note=_advice(own))], "quiet")
        for check, own in by_check.items()
        if check not in made
    ]
    tables = [
        Table("Checked", t.headings("Question", "Outcome"), outcomes, _STYLE),
        Table("Not checked", t.headings("Question, and what to supply"), wanting, _STYLE),
    ]
    return Shown(
        lead=Lead(_lead(view, [list(answers.values()) for answers in by_check.values()])),
        tables=[table for table in tables if table.rows],
    )


def _made(answers: ByModel) -> list[Answer[Any]]:
    return [answer for answer in answers.values() if answer.status != "not_checked"]


def _gravity(answer: Answer[Any]) -> int:
    order = ["alarm", "caution", "note", "raised", "unsure", "clear", "not_checked"]
    return order.index(answer.severity or answer.status)


def _question(view: View, check: Check[Any]) -> str:
    return check.question.format(row=view.row, rows=view.row_plural)


def _advice(answers: ByModel) -> str:
    return next((answer.text for answer in answers.values() if answer.status == "not_checked"), "")


def _lead(view: View, checks: list[list[Answer[Any]]]) -> str:
    """Each check counts once, under the worst of its models' answers."""
    kinds = {"loud": 0, "noted": 0, "unsure": 0, "clear": 0, "not_checked": 0}
    for answers in checks:
        found = {a.status if a.status != "raised" else _LOUDNESS.get(a.severity, "noted") for a in answers}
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


def _row(view: View, check: Check[Any], answers: ByModel) -> Row:
    """The gravest outcome stands out, and a note says whose is which."""
    by_outcome: dict[str, list[str]] = {}
    for model in sorted(answers, key=lambda model: _gravity(answers[model])):
        by_outcome.setdefault(_outcome(answers[model]), []).append(w.isolated(model or ""))
    everyone = len(by_outcome) == 1 and (len(answers) == len(view.models) or None in answers)
    whose = "; ".join(f"{outcome.lower()} for {w.joined(own)}" for outcome, own in by_outcome.items())
    note = "" if everyone else f"{w.capital(whose)}. {_advice(answers)}".strip()
    gravest, section = next(iter(by_outcome)), _made(answers)[0].section or check.section
    style = f"is-{gravest.lower()}" if gravest in _WORST_FIRST else ""
    return Row([Cell(_question(view, check), note=note, link=section), Cell(gravest, style=style)])


def _outcome(answer: Answer[Any]) -> str:
    if answer.status == "raised" and answer.severity:
        return answer.severity.capitalize()
    return _OUTCOMES[answer.status]
