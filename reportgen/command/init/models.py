"""The lines that describe the models."""

from collections.abc import Callable, Iterator

import numpy as np

from reportgen import limits
from reportgen.config.yaml_text import UNDECIDED
from reportgen.labels import in_order
from reportgen.sources.tables.patterns import class_in

from . import names
from .facts import MOST_ROWS, Facts, key_of
from .lines import NONE, Line, ask, indented, scalar, some, under
from .outputs import Outputs, is_answer, job, may_be_reversed, model_name, works
from .target import Target

_MEANINGS = {
    "prediction": "The model's answers",
    "score": "The positive class's score",
    "scores": "One column for each class",
    "confidence": "The probability of the predicted class",
}


def model_lines(truth: Target, outputs: Outputs, columns: list[Facts]) -> list[Line]:
    target = truth.likeliest
    scored = not all(is_answer(output, target) for output in outputs)
    groups: dict[str, Outputs] = {}
    for output, settled in outputs.items():
        if settled or not (scored and is_answer(output, target)):
            groups.setdefault(model_name(output, target), {})[output] = settled
    working = [name for name, group in groups.items() if any(works(output, target) for output in group)]
    if len(working) < 2:
        # A flag that is not plainly the prediction may say whether the prediction was right.
        plain = {o: outputs[o] and not (o.flag and model_name(o, target)) for o in outputs}
        return under("model", _model(truth, plain, columns))
    clear = all(name and all(g.values()) and not all(o.flag for o in g) for name, g in groups.items())
    lines = []
    if not (clear and len(working) == len(groups) <= limits.MODELS):
        advice = f"Delete this line, and any of the {len(groups):,} entries that is no model."
        lines.append(Line(f"- {UNDECIDED}", f"{advice} Keep {limits.MODELS} at most.", open=True))
    for name, group in list(groups.items())[: 10 * limits.MODELS]:
        first = next(iter(group))
        title = first.name if not name or name.isdigit() else name
        lines.append(Line(f"- name: {scalar(title)}", _sign(first, target)))
        lines += indented(_model(truth, dict.fromkeys(group, True), columns))
    return under("models", lines)


def positive_lines(target: Facts, outputs: Outputs) -> Iterator[Line]:
    """Even of 0 and 1 it is a question, where a lone score may be that of 0."""
    classes = in_order(target.classes.values())
    scores = [o for o in outputs if not (o.members or is_answer(o, target) or o.could_be_confidence(target))]
    if len(classes) != 2 or any(len(output.members) > 2 for output in outputs):
        return
    if not target.flag or any(outputs[score] and may_be_reversed(score, target) for score in scores):
        signs = [f"{target.labels[label]:,} rows" for label in classes]
        if scores:
            auc = scores[0].match(target).auc
            signs = [f"AUC {value:.2f} with {scores[0].yaml}" for value in (1 - auc, auc)]
        yield ask("positive", "The class that the model looks for", dict(zip(map(scalar, classes), signs)))


def _model(truth: Target, outputs: Outputs, columns: list[Facts]) -> Iterator[Line]:
    target = truth.likeliest

    def line(key: str, candidates: list[Facts], settled: bool, optional: bool) -> Line:
        if settled and len(candidates) == 1:
            return Line(f"{key}: {candidates[0].yaml}", f"{_MEANINGS[key]}.")
        signs = {facts.yaml: _sign(facts, target) for facts in candidates}
        return ask(key, _MEANINGS[key], signs | NONE if optional else signs)

    answers = _prefer([output for output in outputs if is_answer(output, target)], outputs.get)
    jobs = {o: job(o, answers, target) for o in outputs if not is_answer(o, target)}
    scores = _prefer(list(jobs), lambda score: jobs[score][1])
    scores = _prefer(scores, lambda score: score.members and outputs[score])
    scores = _prefer(scores, lambda score: jobs[score][0] == "score")
    key, fits = jobs[scores[0]] if scores else ("", True)
    if answers:
        # A flag for the riskiest rows follows the score too, but would move the threshold.
        halved = any(np.array_equal(s.values >= 0.5, answers[0].cells == answers[0].positive) for s in scores)
        swapped = [target] if answers[0].yaml in truth.candidates else []
        settled = halved or (outputs[answers[0]] and (fits or key == "confidence"))
        yield line("prediction", answers + swapped, settled, optional=key in ("score", "scores"))
    if key == "scores" and len(scores) == 1 and outputs[scores[0]] and not target.members:
        yield from _by_class(scores[0], target, [c for c in columns if c is not target and c not in answers])
    elif scores:
        yield line(key, scores, outputs[scores[0]] and fits, optional=bool(answers))
    if scores:
        yield from _scale(scores)


def _prefer(candidates: list[Facts], test: Callable[[Facts], object]) -> list[Facts]:
    return list(filter(test, candidates)) or candidates


def _by_class(family: Facts, target: Facts, others: list[Facts]) -> list[Line]:
    members = family.members
    if target.share_in(members) < MOST_ROWS or family.match(target).lead < 0:
        return under("scores", (_which_column(k, family, target) for k in in_order(target.classes.values())))
    taken = [c for c in others if class_in(family.name, c.name)] if family.words else target.classes
    if len(taken) == len(members) and all(class_in(family.name, c.name) == k for k, c in members.items()):
        return [Line(f"scores: {family.yaml}", f"{_MEANINGS['scores']}.")]
    return under("scores", (Line(f"{scalar(label)}: {column.yaml}") for label, column in members.items()))


def _which_column(label: str, family: Facts, target: Facts) -> Line:
    columns, rows = family.columns, family.values[:, target.cells == key_of(label)]
    means = np.nansum(rows, axis=1) / max(rows.shape[1], 1)
    signs = {columns[index].yaml: f"{means[index]:.2f}" for index in np.argsort(-means)[:20]}
    return ask(scalar(label), "Its column, with the mean of its rows", signs)


def _scale(scores: list[Facts]) -> Iterator[Line]:
    if all(score.total == 100 or score.looks_like(".*%") for score in scores):
        yield Line("scale: percent")
    elif all(score.says(names.LOGIT) and score.low < 0 for score in scores):
        yield Line("scale: logit")
    elif any(s.total != 1 and (not s.within(1) or s.says(names.OTHER_SCALE)) for s in scores):
        tops = {"probability": 1, "percent": 100}
        answers = {name: f"0 to {top}" for name, top in tops.items() if any(s.within(top) for s in scores)}
        answers |= {"logit": "log-odds", "raw": "they only rank the rows"}
        yield ask("scale", f"What the scores are ({some(map(str, scores), most=3)})", answers)


def _sign(output: Facts, target: Facts) -> str:
    if target.members or output is target:
        return str(output) if output is target else ""
    if is_answer(output, target):
        return output.match(target).words
    doubt = ", but never low, like a confidence" if output.could_be_confidence(target) else ""
    return f"{output}, {output.match(target).words}{doubt}"
