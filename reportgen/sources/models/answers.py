"""`model.invalid: wrong`: free answers, such as a language model's, as classes or else as -1."""

from reportgen.labels import IMPLIED_PAIRS, folded, match
from reportgen.predictions import Coded
from reportgen.sources.tables.column import renamed

_BOOLEANS = [pair for pair in IMPLIED_PAIRS if "-1" not in pair]


def among_classes(answers: Coded, classes: list[str]) -> Coded:
    """Returns the answers as positions in `classes`, matched in any letter case."""
    alike: dict[str, list[str]] = {}
    for label in classes:
        alike.setdefault(folded(label), []).append(label)
    meanings = [match(answer, alike.get(folded(answer), ())) or "" for answer in answers.names]
    ours = next((pair for pair in _BOOLEANS if set(classes) == set(pair)), None)
    theirs = [pair for pair in _BOOLEANS if set(pair) & set(answers.names)]
    if ours and len(theirs) == 1:  # such as True for 1, if it spells them in no other way
        meanings = [dict(zip(theirs[0], ours)).get(answer, "") for answer in answers.names]
    return renamed(answers, meanings, classes)
