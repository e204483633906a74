"""Which columns are models' outputs, and the lines that say so."""

from collections.abc import Callable, Iterator

import numpy as np

from reportgen import limits
from reportgen.config.yaml_text import UNDECIDED
from reportgen.labels import in_order
from reportgen.sources.tables.patterns import class_in

from . import names
from .facts import MOST_ROWS, Facts, Patterns, class_scores, key_of, of_family
from .lines import NONE, Line, ask, indented, scalar, some, under
from .target import Target

Outputs = dict[Facts, bool]  # whatever could be an output, and whether the file settles that it is one

_FEATURES = 4  # measurements from which a table is one of features, where credit_score is no model
_MEANINGS = {
    "prediction": "The model's answers",
    "score": "The positive class's score",
    "scores": "One column for each class",
    "confidence": "The probability of the predicted class",
}


def find_outputs(target: Facts, others: list[Facts], every: Patterns) -> Outputs:
    found: Outputs = {}
    free = dict.fromkeys(others)
    sized = (of_family(p, members) for p, members in every.items() if len(members) == len(target.classes))
    unmatched = (f for f in sized if f.total or (f.says(names.LOGIT) and "1" in f.members))
    for family in [*class_scores(target, every), *unmatched]:
        if all(column in free for column in family.columns):
            found[family] = bool(family.total) or family.says(names.OUTPUT)
            for column in family.columns:
                del free[column]
    usable = [c for c in free if c.numeric or c.could_answer(target) or (c.repeats and _is_plain(c, target))]
    named = dict.fromkeys(
        c for c in usable if c.says(names.OUTPUT | names.CONFIDENCE) or _is_plain(c, target)
    )
    narrow = sum(column.numeric and not column.within(1) for column in usable) < _FEATURES
    unguided = not (found or named)
    for column in usable:
        lead, scored = column.match(target).lead, column.says(names.SCORE)
        share = narrow and column.fractional and column.within(1)
        twin = not (column.numeric or column.flag)  # any flag shares 0 and 1, but few share cat and dog
        if column in named or twin or ((scored or share) and (lead or column.could_be_confidence(target))):
            found[column] = column in named or bool(share and lead and (scored or len(others) == 1))
        elif unguided and (scored or narrow):
            found[column] = False
    scores = [output for output in found if not _is_answer(output, target)][:1]
    for column in [column for column in usable if column not in found and column.could_answer(target)]:
        if any(score.could_be_confidence(target) or score.match(column).exact for score in scores):
            found[column] = False  # it may hold the answers that go with the score
    return found


def model_lines(truth: Target, outputs: Outputs, columns: list[Facts]) -> list[Line]:
    target = truth.likeliest
    scored = not all(_is_answer(output, target) for output in outputs)
    groups: dict[str, Outputs] = {}
    for output, settled in outputs.items():
        if settled or not (scored and _is_answer(output, target)):
            groups.setdefault(_name(output, target), {})[output] = settled
    working = [name for name, group in groups.items() if any(_works(output, target) for output in group)]
    if len(working) < 2:
        # A flag that is not plainly the prediction may say whether the prediction was right.
        plain = {o: outputs[o] and not (o.flag and _name(o, target)) for o in outputs}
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
    scores = [o for o in outputs if not (o.members or _is_answer(o, target) or o.could_be_confidence(target))]
    if len(classes) != 2 or any(len(output.members) > 2 for output in outputs):
        return
    if not target.flag or any(outputs[score] and _may_be_reversed(score, target) for score in scores):
        signs = [f"{target.labels[label]:,} rows" for label in classes]
        if scores:
            auc = scores[0].match(target).auc
            signs = [f"AUC {value:.2f} with {scores[0].yaml}" for value in (1 - auc, auc)]
        yield ask("positive", "The class that the model looks for", dict(zip(map(scalar, classes), signs)))


def _may_be_reversed(score: Facts, target: Facts) -> bool:
    match = score.match(target)
    if _is_plain(score, target):
        return match.lead < 0 or match.auc < 0.4
    return match.lead <= 0 or score.says(names.NEGATIVE)


def _model(truth: Target, outputs: Outputs, columns: list[Facts]) -> Iterator[Line]:
    target = truth.likeliest

    def line(key: str, candidates: list[Facts], settled: bool, optional: bool) -> Line:
        if settled and len(candidates) == 1:
            return Line(f"{key}: {candidates[0].yaml}", f"{_MEANINGS[key]}.")
        signs = {facts.yaml: _sign(facts, target) for facts in candidates}
        return ask(key, _MEANINGS[key], signs | NONE if optional else signs)

    answers = _prefer([output for output in outputs if _is_answer(output, target)], outputs.get)
    jobs = {o: _job(o, answers, target) for o in outputs if not _is_answer(o, target)}
    scores = _prefer(list(jobs), lambda s: jobs[s][1], lambda s: s.members, lambda s: jobs[s][0] == "score")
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
    yield from _scale(scores) if scores else []


def _job(score: Facts, answers: list[Facts], target: Facts) -> tuple[str, bool]:
    """The score's key, and whether its values bear that out. The positive class's score sorts the answers."""
    if score.members or not answers:
        return "scores" if score.members else "score", not score.could_be_confidence(target)
    sorts = answers[0].binary and abs(score.match(answers[0]).lead) > 0.49
    if score.could_be_confidence(target):
        return "confidence", not sorts or score.says(names.CONFIDENCE | names.PREDICTION)
    if not sorts and (score.says(names.CONFIDENCE) or not target.binary):
        return "confidence", score.says(names.CONFIDENCE)
    return "score", sorts


def _prefer(candidates: list[Facts], *tests: Callable[[Facts], object]) -> list[Facts]:
    """Each test in turn keeps those that pass it, unless none does."""
    for test in tests:
        candidates = list(filter(test, candidates)) or candidates
    return candidates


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


def _works(output: Facts, target: Facts) -> bool:
    """Whether it could be a model by itself, and a better one than chance."""
    whole = (
        output.members
        or _is_answer(output, target)
        or (target.binary and not output.could_be_confidence(target))
    )
    return bool(target.members or (whole and output.match(target).lead > 0))


def _sign(output: Facts, target: Facts) -> str:
    if target.members or output is target:
        return str(output) if output is target else ""
    if _is_answer(output, target):
        return output.match(target).words
    doubt = ", but never low, like a confidence" if output.could_be_confidence(target) else ""
    return f"{output}, {output.match(target).words}{doubt}"


def _name(output: Facts, target: Facts) -> str:
    """What a name says besides its job: xgb for xgb_score, but nothing for p_spam or predicted_label."""
    classes = {"1"} if target.flag else target.classes if target.binary else ()
    return " ".join(word for word in output.words if word not in {*names.GENERIC, *target.words, *classes})


def _is_plain(output: Facts, target: Facts) -> bool:
    return output.says(names.SCORE) and not _name(output, target)


def _is_answer(output: Facts, target: Facts) -> bool:
    return output.flag or not output.numeric or output.could_answer(target)
