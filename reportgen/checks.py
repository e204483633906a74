"""A check is one question about a model or its data. Its answer is data, which all wording follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, Literal, TypeAlias, TypeVar

E = TypeVar("E")  # the evidence: plain data, since it crosses to the process that draws

# An alarm questions the model or the evaluation, a caution qualifies its figures, a note helps to read them.
Severity: TypeAlias = Literal["alarm", "caution", "note"]
Status: TypeAlias = Literal["raised", "clear", "unsure", "not_checked"]

ALPHA = 0.003  # of each test behind an alarm or a caution, since a report makes many
NOTICEABLE = 0.05  # a gap between two shares or two AUCs
FEW_EVENTS = 30  # effective rows of a class; with 20 expected, a sample seldom holds this many


@dataclass(frozen=True)
class Check(Generic[E]):
    code: str
    question: str  # to which "yes" is the good answer; {row} and {rows} stand for the report's own words
    section: str  # the anchor of the section with the evidence
    rank: int  # of findings that are equally severe, the lowest comes first
    explained_by: tuple[str, ...] = ()  # the codes of checks whose alarm makes this one's finding needless


@dataclass(frozen=True)
class Answer(Generic[E]):
    """With a severity it is also a finding, of which `text` is what was found and `action` what to do."""

    status: Status
    evidence: E | None = None
    severity: Severity | None = None
    text: str = ""
    action: str = ""
    columns: Sequence[str] = ()  # those that it is about
    section: str = ""  # where the evidence is, if not in the check's own section


Answers: TypeAlias = dict[tuple[Check[Any], str | None], Answer[Any]]  # by check and model; None is the data


def raised(evidence: E, severity: Severity, text: str, action: str, columns: Sequence[str] = ()) -> Answer[E]:
    return Answer("raised", evidence, severity, text, action, columns)


def clear(evidence: E) -> Answer[E]:
    return Answer("clear", evidence)


def unsure(evidence: E) -> Answer[E]:
    """The rows are too few to show the fault or to rule it out."""
    return Answer("unsure", evidence)


def not_checked(text: str, evidence: Any = None) -> Answer[Any]:
    """`text` says what to supply."""
    return Answer("not_checked", evidence, text=text)


class Side(Enum):
    """Where a figure surely lies against another."""

    BELOW = -1
    UNSURE = 0
    ABOVE = 1

    @classmethod
    def of_interval(cls, estimate: Mapping[str, Any] | None, level: float | None) -> "Side":
        if not estimate or estimate.get("low") is None or level is None:
            return cls.UNSURE
        return cls((estimate["low"] > level) - (estimate["high"] < level))

    @classmethod
    def of_difference(cls, gap: Mapping[str, Any], alpha: float) -> "Side":
        """By its adjusted test, or else its test, or else its interval."""
        if (p := gap.get("p_holm", gap["p"])) is None:
            return cls.of_interval(gap, 0)
        if p > alpha or not gap["difference"]:
            return cls.UNSURE
        return cls.ABOVE if gap["difference"] > 0 else cls.BELOW

    def times(self, sign: int) -> "Side":
        """With a metric's sign, ABOVE is the better side."""
        return Side(self.value * sign)
