"""Which column holds the true labels."""

from reportgen.errors import ReportgenError, listed

from . import names
from .facts import Facts

_WITNESSES = 10  # the outputs that each candidate is held against


def find_targets(file: str, columns: list[Facts]) -> dict[Facts, str]:
    """The candidates, the likeliest first, with what tells them apart. A settled one has no sign."""
    labelled = [c for c in columns if c.labels and (c.naming or c.repeats) and not c.is_scores]
    possible = [c for c in labelled if c.naming or (len(c.labels) > 1 and not c.says(names.OUTPUT))]
    possible = [c for c in possible if c.naming or c.binary or not c.says(names.COUNT)]
    if not possible:
        raise ReportgenError(
            f"{file}: none of its columns ({listed(column.name for column in columns)}) holds classes that "
            "could be the true labels. reportgen evaluates classifiers only; add the column of true labels."
        )
    witnesses = [c for c in columns if c.says(names.SCORE)] or [
        c for c in columns if c.is_scores and c.within(1)
    ]
    fits = {column: _fit(column, witnesses[:_WITNESSES]) for column in labelled}
    first, *others = sorted(
        possible, key=lambda c: (-c.naming, -round(fits[c][0], 1), not c.flag, len(c.labels))
    )
    found, fit = [first], fits[first][0]
    for other in others:
        # A name such as label may be the model's answers, and the truth a column like it.
        twin = other.could_answer(first) and not (first.numeric or first.flag)
        closer = len(other.classes) == len(first.classes) and (fit <= 0 or fits[other][0] > fit)
        ruled_out = not (first.naming or other.multilabel) and fit > 0 >= fits[other][0]
        peer = other.naming == first.naming and not ruled_out
        if peer or (first.naming == 1 and (twin or closer)):
            found.append(other)
    if fit < 0:  # a perfect model, or names that mislead
        found = [column for column in labelled if fits[column][0] > 0] + found
    settled = found == [first] and (first.naming or first.multilabel or fit)
    return {column: "" if settled else f"{column}{fits[column][1]}" for column in found}


def _fit(column: Facts, outputs: list[Facts]) -> tuple[float, str]:
    """How closely an output follows these labels: 0 if none is about them, -1 if they are a score's cut."""
    fit, words = 0.0, ""
    for output in outputs:
        answers = output.could_answer(column)
        ranks = (
            column.binary and output.numeric and not output.flag and not output.could_be_confidence(column)
        )
        if output is not column and not column.multilabel and (answers or ranks):
            lead = abs(output.auc(column) - 0.5)
            if lead == 0.5 and not answers:
                return -1, f"; exactly the answers of {output.yaml}"
            fit, words = max((fit, words), (lead, f"; {output.agreement(column)} with {output.yaml}"))
    return fit, words
