"""`model.invalid: wrong`: free answers, such as a language model's, as classes or else as -1."""

from collections.abc import Iterable

from reportgen.labels import IMPLIED_PAIRS, likeness, match
from reportgen.predictions import Coded
from reportgen.sources.tables.column import renamed

_BOOLEANS = [pair for pair in IMPLIED_PAIRS if "-1" not in pair]


class Spellings:
    """Finds the name that an answer means, in any letter case and with or without a last full stop."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: dict[str, list[str]] = {}
        for name in names:
            self._alike.setdefault(likeness(name), []).append(name)

    def meant_by(self, answer: str) -> str | None:
        alike = self._alike.get(likeness(answer), [])
        return alike[0] if len(alike) == 1 else match(answer, alike)


def among_classes(answers: Coded, classes: list[str]) -> Coded:
    """Returns the answers as positions in `classes`."""
    spellings, plain = Spellings(classes), list(map(likeness, answers.names))
    meanings = [spellings.meant_by(answer) or "" for answer in answers.names]
    ours = next((pair for pair in _BOOLEANS if set(classes) == set(pair)), None)
    theirs = [pair for pair in _BOOLEANS if set(pair) & set(plain)]
    if ours and len(theirs) == 1:  # such as True for 1, if it spells them in no other way
        meanings = [dict(zip(theirs[0], ours)).get(answer, "") for answer in plain]
    return renamed(answers, meanings, classes)
