"""Which column holds the true labels."""

from collections.abc import Collection

from reportgen.errors import ReportgenError, listed
from reportgen.labels import folded, implied_pair

from . import vocabulary as v
from .families import Family, class_scores
from .survey import Facts

_FEW = 20  # different numbers that pass for classes with no other sign


def targets(file: str, columns: Collection[Facts], numeric: list[Family]) -> tuple[list[Facts], bool]:
    """The columns that could be the target, the likeliest first, and whether that one surely is."""
    outputs = [facts for facts in columns if is_output(facts, columns)]
    others = [facts for facts in columns if facts not in outputs and not facts.nested]
    named = [facts for facts in others if _named_as_truth(facts)]
    possible = [
        f for f in others if f.labels and (f in named or not (f.unique or f.fractional or is_split(f)))
    ]
    if not possible:
        raise ReportgenError(
            f"{file}: none of its columns ({listed(facts.name for facts in columns)}) holds classes that "
            "could be the true labels. reportgen evaluates classifiers only; add the column of true labels."
        )
    predicted = [set(map(folded, facts.labels)) for facts in outputs if not facts.fractional]

    def echoed(facts: Facts) -> bool:
        """Whether a model's columns speak of the same classes."""
        own = set(map(folded, facts.labels))
        alike = any(2 * len(own & labels) > len(own | labels) for labels in predicted)
        return alike or any(class_scores(numeric, facts.labels))

    def last_class(facts: Facts) -> bool:
        return facts.words == ["class"] and facts is others[-1]

    def few(facts: Facts) -> bool:
        return (facts.numbers is None or len(facts.labels) <= _FEW) and not set(facts.words) & (v.FOLD | v.ID)

    possible.sort(key=lambda facts: (len(facts.labels) < 2, len(facts.labels)))
    if best := [facts for facts in possible if facts in named]:
        best = list(filter(echoed, best)) or best
        return best, len(best) == 1
    for sign in (echoed, last_class, few):
        if best := list(filter(sign, possible)):
            # With a measurement that is named as the target, the table may be one for regression.
            return best, len(best) == 1 and (sign is not few or not named)
    return possible, False


def is_output(facts: Facts, columns: Collection[Facts]) -> bool:
    if facts.name == "Label":  # PyCaret 2 adds Label, its prediction, and Score, its confidence in that
        *earlier, _, last = [facts, *columns]
        confident = last.name == "Score" and last.within(1) and last.span[0] >= 1 / max(len(facts.labels), 2)
        return confident and any(f is not facts and set(f.labels) == set(facts.labels) for f in earlier)
    return bool(set(facts.words) & v.OUTPUT)


def is_split(facts: Facts) -> bool:
    labels = set() if facts.numbers is not None else set(map(folded, facts.labels))
    return len(labels) < 5 and bool(labels & v.TRAINING)


def classes_of(target: Facts) -> list[str]:
    """One label of a pair such as 0 and 1 stands for both."""
    return list(implied_pair(target.labels) or target.labels)


def _named_as_truth(facts: Facts) -> bool:
    words = set(facts.words)
    if words & {"true", "actual", "truth"} and not facts.fractional and len(words) > 1:
        return not words & v.MAYBE_OUTPUT
    return bool(words & v.TRUTH) and words <= v.TRUTH | v.BESIDE_TRUTH
