"""Which columns could be a model's outputs, and what job each would have."""

from . import names
from .facts import Facts, Patterns, class_scores, of_family

Outputs = dict[Facts, bool]  # whatever could be an output, and whether the file settles that it is one

_FEATURES = 4  # measurements from which a table is one of features, where credit_score is no model


def find_outputs(target: Facts, others: list[Facts], every: Patterns) -> Outputs:
    found: Outputs = {}
    taken: set[Facts] = set()
    sized = (of_family(p, members) for p, members in every.items() if len(members) == len(target.classes))
    unmatched = (f for f in sized if f.total or (f.says(names.LOGIT) and "1" in f.members))
    for family in [*class_scores(target, every), *unmatched]:
        if taken.isdisjoint(family.columns) and target not in family.columns:
            fitting = family.says(names.SCORE) or not family.words
            found[family] = family.says(names.OUTPUT) or (fitting and family.total > 0)
            taken.update(family.columns)
    free = [column for column in others if column not in taken]
    usable = [c for c in free if c.numeric or c.could_answer(target) or (c.repeats and _is_plain(c, target))]
    named = {c for c in usable if c.says(names.OUTPUT | names.CONFIDENCE) or _is_plain(c, target)}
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
    for score in [output for output in found if not is_answer(output, target)][:1]:
        for column in usable:  # any that may hold the answers which go with this score
            if column.could_answer(target) and (
                score.could_be_confidence(target) or score.match(column).exact
            ):
                found.setdefault(column, False)
    return found


def job(score: Facts, answers: list[Facts], target: Facts) -> tuple[str, bool]:
    """The score's key, and whether its values bear that out. The positive class's score sorts the answers."""
    if score.members or not answers:
        return "scores" if score.members else "score", not score.could_be_confidence(target)
    lead = abs(score.match(answers[0]).lead) if target.binary else 0
    if score.could_be_confidence(target):
        return "confidence", lead < 0.49 or score.says(names.CONFIDENCE | names.PREDICTION)
    if lead < 0.49 and (score.says(names.CONFIDENCE) or not target.binary):
        return "confidence", score.says(names.CONFIDENCE) and lead < 0.3 and len(answers[0].classes) > 1
    return "score", lead >= 0.49


def works(output: Facts, target: Facts) -> bool:
    """Whether it could be a model by itself, and a better one than chance."""
    if target.members:
        return True
    alone = target.binary and not output.could_be_confidence(target)
    return bool(alone or output.members or is_answer(output, target)) and output.match(target).lead > 0


def may_be_reversed(score: Facts, target: Facts) -> bool:
    match = score.match(target)
    if _is_plain(score, target):
        return match.lead < 0 or match.auc < 0.4
    return match.lead <= 0 or score.says(names.NEGATIVE)


def model_name(output: Facts, target: Facts) -> str:
    """What a name says besides its job: xgb for xgb_score, but nothing for p_spam or predicted_label."""
    classes = {"1"} if target.flag else target.classes if target.binary else ()
    return " ".join(word for word in output.words if word not in {*names.GENERIC, *target.words, *classes})


def _is_plain(output: Facts, target: Facts) -> bool:
    return output.says(names.SCORE) and not model_name(output, target)


def is_answer(output: Facts, target: Facts) -> bool:
    return output.flag or not output.numeric or output.could_answer(target)
