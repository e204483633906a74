"""Which column holds the true labels, or which family of flags."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from reportgen.errors import ReportgenError, listed
from reportgen.labels import PLACEHOLDER

from . import names
from .facts import Facts, Match, Patterns, class_scores, key_of, of_family, patterns
from .lines import Line, ask

_WITNESSES = 5  # outputs of each kind that every column is held against


class Target(NamedTuple):
    likeliest: Facts  # the rest of the config is written for this one
    candidates: dict[str, str]  # with what tells them apart; none if the file settles it

    @property
    def line(self) -> Line:
        if self.candidates:
            return ask("target", "The true labels (the lines below suppose the first)", self.candidates)
        return Line(f"target: {self.likeliest.yaml}", "The true labels.")


def find_target(file: str, columns: list[Facts], every: Patterns) -> Target:
    labelled = [c for c in columns if c.labels and (_naming(c) or (c.repeats and not c.fractional))]
    possible = [c for c in labelled if _naming(c) or (len(c.labels) > 1 and not c.says(names.OUTPUT))]
    if not possible:
        raise ReportgenError(
            f"{file}: none of its columns ({listed(column.name for column in columns)}) holds classes that "
            "could be the true labels. reportgen evaluates classifiers only; add the column of true labels."
        )
    closest = dict(_closest_outputs(labelled, columns, every))
    lead = {column: abs(match.lead) for column, match in closest.items()}
    echoes = {column for column, match in closest.items() if match.exact}  # as a model's own answers are
    possible.sort(key=lambda c: (-_naming(c), c in echoes, -lead.get(c, -1), len(c.labels)))
    first = possible[0]
    rivals = [c for c in possible[1:] if (c not in echoes or _naming(c) == 2) and _is_rival(c, first, lead)]
    if first in echoes and (unexplained := [column for column in lead if column not in echoes]):
        possible = [*unexplained, first]  # a perfect model, or names that mislead
    elif not rivals and (_naming(first) or (first in lead and first not in echoes)):
        return Target(first, {})
    elif _naming(first):
        possible = [first, *rivals]
    return Target(
        possible[0], {c.yaml: f"{c}; {closest[c].words}" if c in lead else str(c) for c in possible}
    )


def _closest_outputs(
    labelled: list[Facts], columns: list[Facts], every: Patterns
) -> Iterator[tuple[Facts, Match]]:
    """For each column whose classes an output could be about, how the closest one follows it."""
    classes = {key for column in labelled for key in column.classes}
    named = {pattern: every[pattern] for pattern in list(filter(names.is_score, every))[-100:]}
    named[PLACEHOLDER] = {k: c for k, c in every.get(PLACEHOLDER, {}).items() if key_of(k) in classes}
    families = {column: list(islice(class_scores(column, named), _WITNESSES)) for column in labelled}
    answers = [column for column in labelled if column.says(names.PREDICTION)][:_WITNESSES]
    numbers = [column for column in columns if column.numeric and not column.flag]
    scores = [c for c in numbers if c.says(names.SCORE)] or [c for c in numbers if c.within(1)]
    scores = [] if any(families.values()) else scores[:_WITNESSES]
    for column in labelled:
        outputs = [answer for answer in answers if answer.could_answer(column)]
        outputs += families[column] + [
            s for s in scores if column.binary and not s.could_be_confidence(column)
        ]
        if matches := {output: output.match(column) for output in outputs if output is not column}:
            output, match = max(matches.items(), key=lambda pair: (pair[1].exact, abs(pair[1].lead)))
            words = "exactly the answers of" if match.exact else f"{match.words} with"
            yield column, match._replace(words=f"{words} {output.yaml}")


def _is_rival(other: Facts, first: Facts, lead: dict[Facts, float]) -> bool:
    """`lead` says how closely the outputs follow each column whose classes they could be about."""
    if _naming(first) == 0:
        return other in lead or not lead.get(first)
    if _naming(first) == 2 or _naming(other):
        return _naming(other) == _naming(first)
    if first not in lead:  # no output speaks for it, so it may be one itself
        return other in lead or len(other.classes) == len(first.classes)
    twin = other.could_answer(first) and not (first.numeric or first.flag)
    return twin or lead.get(other, 0) > lead[first]


def _naming(column: Facts) -> int:
    """2 for a name such as y_true, 1 for one such as label, which may also be a model's answer, else 0."""
    if column.says(names.TRUTH) and not column.says(names.SCORE):
        return 2
    return int(column.says(names.LABEL) and set(column.words) <= names.LABEL | {"test", "binary", "id"})


def find_multilabel(columns: list[Facts]) -> tuple[Target, list[Facts]] | None:
    """A family of flags, and the families of outputs for the same labels."""
    every = patterns(column for column in columns if column.numeric or column.flag)
    labels = max((every[p].keys() for p in every if names.is_score(p)), key=len, default={}.keys())
    patterns_alike = [pattern for pattern in every if labels and labels <= every[pattern].keys()]
    alike = [of_family(pattern, {k: every[pattern][k] for k in labels}) for pattern in patterns_alike]
    outputs = [family for family in alike if family.says(names.SCORE)]
    truths = sorted((f for f in alike if f.flag and f not in outputs), key=_naming, reverse=True)
    taken = {column for family in alike for column in family.columns}
    rest = [column for column in columns if column not in taken]
    if not truths or any(_naming(c) or c.labels.keys() == labels for c in rest):
        return None  # one column holds the truth, and any flags repeat it or are answers
    cuts = [family.values >= 0.5 for family in outputs if not family.flag]
    echoes = [family for family in alike if any(np.array_equal(family.values, cut) for cut in cuts)]
    if truths[0] in echoes:
        truths += [family for family in outputs if family.flag and family not in echoes]
    signs = {family.yaml: "the scores, cut at 0.5" if family in echoes else "" for family in truths}
    vouched = truths[0].says(names.TRUTH | names.LABEL) or not any(column.flag for column in rest)
    return Target(
        truths[0], {} if vouched and len(truths) == 1 and truths[0] not in echoes else signs
    ), outputs
