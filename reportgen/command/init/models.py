"""Which columns could be a model's outputs, and the lines that describe the models."""

from collections import Counter
from collections.abc import Iterator

from reportgen import limits
from reportgen.config.yaml_text import UNDECIDED
from reportgen.labels import folded, in_order

from . import names
from .facts import Facts, key_of
from .lines import NONE, Line, ask, indented, scalar, some, under

Outputs = dict[Facts, bool]  # whatever could be an output, and whether the file settles that it is one

_FEATURES = 4  # measurements from which a table is one of features, where credit_score is no model
_MEANINGS = {
    "prediction": "The model's answers",
    "score": "The positive class's score",
    "scores": "Each class's score",
    "confidence": "The probability of the predicted class",
}


def find_outputs(target: Facts, others: list[Facts]) -> Outputs:
    others = [c for c in others if c.multilabel == target.multilabel or (c.members and not c.flag)]
    usable = [c for c in others if c.numeric or c.could_answer(target) or (c.labels and _is_plain(c, target))]
    narrow = sum(column.numeric and not column.within(1) for column in usable) < _FEATURES
    shares = {c for c in usable if c.total or (narrow and c.is_scores and c.within(1))}
    named = {c for c in usable if c.says(names.OUTPUT | names.CONFIDENCE) or _is_plain(c, target)}
    named |= {c for c in shares if c.says(names.SCORE) or not c.words or len(others) == 1}
    scores = [c for c in usable if c in named and not is_answer(c, target)]
    scores = scores or [c for c in usable if c in shares or c.says(names.SCORE)]
    found = {*named, *scores}
    for column in (column for column in usable if column.could_answer(target) and not column.is_scores):
        cut = any(s.could_be_confidence(target) or s.auc(column) in (0, 1) for s in scores[:1])
        if cut or column.multilabel or not (column.numeric or column.flag):  # few share cat and dog by chance
            found.add(column)
    found = found or set(usable if narrow else ())
    return {c: c in named and _borne_out(c, target) for c in usable if c in found}


def _borne_out(output: Facts, target: Facts) -> bool:
    """A name that says more than the job may be prediction_correct or prob_std."""
    if _is_plain(output, target) or output.members:
        return True
    return not output.flag if is_answer(output, target) else abs(output.auc(target) - 0.5) > 0.2


def _is_plain(output: Facts, target: Facts) -> bool:
    return output.says(names.SCORE | names.ANSWER) and not _model_name(output, target)


def is_answer(output: Facts, target: Facts) -> bool:
    few = 0 < len(output.labels) <= len(target.labels)
    return not output.is_scores and (not output.numeric or output.flag or few or output.could_answer(target))


def _model_name(output: Facts, target: Facts) -> str:
    """What a name says besides its job: xgb for xgb_score, but nothing for p_spam or predicted_label."""
    classes = {"1"} if target.flag else target.classes if target.binary else ()
    return " ".join(word for word in output.words if word not in {*names.GENERIC, *target.words, *classes})


def model_lines(targets: list[Facts], outputs: Outputs) -> list[Line]:
    target = targets[0]
    deciding = [output for output in outputs if not is_answer(output, target)] or outputs
    if len({_model_name(output, target) for output in deciding}) < 2:
        return under("model", _model(targets, outputs))
    groups: dict[str, Outputs] = {}
    for output in outputs:
        groups.setdefault(_model_name(output, target), {})[output] = True
    advice = f"Delete this line, and any of the {len(groups):,} entries that is no model."
    lines = [Line(f"- {UNDECIDED}", f"{advice} Keep {limits.MODELS} at most.", open=True)]
    for name, group in list(groups.items())[: 10 * limits.MODELS]:
        first = next(iter(group))
        title = name if name and not name.isdigit() else first.name
        lines.append(Line(f"- name: {scalar(title)}", _sign(first, target)))
        lines += indented(_model(targets, group))
    return under("models", lines)


def _model(targets: list[Facts], outputs: Outputs) -> Iterator[Line]:
    target = targets[0]

    def line(key: str, candidates: list[Facts], fits: bool, optional: bool) -> Line:
        if fits and len(candidates) == 1 and outputs[candidates[0]]:
            return Line(f"{key}: {candidates[0].yaml}", f"{_MEANINGS[key]}.")
        signs = {facts.yaml: _sign(facts, target) for facts in candidates}
        return ask(key, _MEANINGS[key], signs | NONE if optional else signs)

    answers = [output for output in outputs if is_answer(output, target)]
    answers = [answer for answer in answers if outputs[answer]] or answers
    jobs = {output: _job(output, answers, target) for output in outputs if not is_answer(output, target)}
    scores = [s for s in jobs if s.total] or [s for s in jobs if jobs[s] == ("score", True)]
    scores = scores or [s for s in jobs if jobs[s][1]] or list(jobs)
    key, fits = jobs[scores[0]] if scores else ("", True)
    if answers:
        swapped = [target] if answers[0] in targets else []
        yield line("prediction", answers + swapped, fits or key == "confidence", key.startswith("score"))
    if scores:
        yield line(key, scores, fits, optional=bool(answers))
        yield from _scale(scores)
    yield from _other_labels(answers[:1] + [score for score in scores[:1] if score.members], target)


def _job(score: Facts, answers: list[Facts], target: Facts) -> tuple[str, bool]:
    """The score's key, and whether its values bear that out. The positive class's score sorts the answers."""
    never_low = score.could_be_confidence(target)
    if score.members or not answers:
        return "scores" if score.members else "score", not never_low
    sorts = target.binary and abs(score.auc(answers[0]) - 0.5) >= 0.49
    if never_low or not target.binary or (score.says(names.CONFIDENCE) and not sorts):
        return "confidence", never_low and not sorts
    return "score", sorts


def _other_labels(outputs: list[Facts], target: Facts) -> Iterator[Line]:
    """What a model says that is no true label is either another name for one, or an invalid answer."""
    known, renamed = set(map(folded, target.labels)), {}
    for output in outputs:
        said = [label for label, _ in output.labels.most_common(len(output.members or target.labels))]
        shifted = output.numeric and len(said) == len(known) and target.share_in(said) < 1
        for label in in_order(said):
            if shifted or not output.could_answer(target):
                renamed[label] = _which_label(label, output, target)
            elif folded(label) not in known and key_of(label) in target.classes and not target.flag:
                renamed[label] = Line(f"{scalar(label)}: {scalar(target.classes[key_of(label)])}")
        invalid = [scalar(k) for k in output.labels if k not in renamed and key_of(k) not in target.classes]
        if (invalid or output.gaps) and not (output.members or target.multilabel):
            answers = {"wrong": "count them as mistakes", "null": "they are classes, or missing"}
            yield ask("invalid", f"Some answers are {some(invalid, most=3) or 'empty'}", answers)
    if renamed:
        yield from under("labels", renamed.values())


def _which_label(label: str, output: Facts, target: Facts) -> Line:
    rows = Counter(target.cells[output.cells == key_of(label)])
    likeliest = sorted(target.classes, key=lambda key: -rows[key])
    signs = {scalar(target.classes[key]): f"{rows[key]:,} rows" if rows[key] else "" for key in likeliest}
    return ask(scalar(label), "The true label that it stands for", signs)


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
    doubt = ", but never low, like a confidence" if output.could_be_confidence(target) else ""
    alone = target.multilabel or output is target
    return str(output) if alone else f"{output}; {output.agreement(target)}{doubt}"
