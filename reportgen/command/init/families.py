"""Columns that belong together, one for each class, such as p_cat and p_dog."""

import re
from collections import defaultdict
from itertools import combinations

from reportgen.labels import PLACEHOLDER, canonical
from reportgen.sources.tables.patterns import class_in

from . import names
from .facts import MOST_ROWS, Facts, key_of, of_family, total_of
from .lines import scalar

Members = dict[str, Facts]  # by class
_PIECE = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|.", re.DOTALL)


def with_families(columns: list[Facts]) -> list[Facts]:
    """The columns, with each family in place of its members."""
    every = _patterns([c for c in columns if (c.numeric or c.flag) and not c.members])
    families = _multilabel(columns, every)
    taken = {column for family in families for column in family.columns}
    labelled = sorted((c for c in columns if c.repeats and not c.fractional), key=lambda c: -c.naming)[:20]
    for pattern, members in every.items():
        free = {label: column for label, column in members.items() if column not in taken}
        if found := _class_scores(pattern, free, labelled):
            families.append(_written(of_family(pattern, found), columns))
            taken.update(found.values())
    return families + [column for column in columns if column not in taken]


def _patterns(columns: list[Facts]) -> dict[str, Members]:
    """Every way of reading two or more names as one pattern, those with the shortest classes first."""
    found: dict[str, Members] = defaultdict(dict)
    for column in columns:
        edges = [0, *(piece.end() for piece in _PIECE.finditer(column.name))]
        for start, end in combinations(sorted({*edges[:12], *edges[-8:]}), 2):
            if (text := column.name[start:end]) == text.strip(" _"):
                found[column.name[:start] + PLACEHOLDER + column.name[end:]][canonical(text)] = column
    return {name: found[name] for name in sorted(found, key=len, reverse=True) if len(found[name]) > 1}


def _multilabel(columns: list[Facts], every: dict[str, Members]) -> list[Facts]:
    """Families of flags and of outputs for the same labels, unless one column is named as the truth."""
    labels = max((every[p].keys() for p in every if names.says(p, names.SCORE)), key=len, default={}.keys())
    alike = [
        of_family(p, {k: every[p][k] for k in labels}) for p in every if labels and labels <= every[p].keys()
    ]
    rest = set(columns).difference(*(family.columns for family in alike))
    flagged = any(family.flag and not family.says(names.SCORE) for family in alike)
    return alike if flagged and not any(column.naming for column in rest) else []


def _class_scores(pattern: str, members: Members, labelled: list[Facts]) -> Members | None:
    """The members that sum to 1, or that are named after a column's classes."""
    named = names.says(pattern, names.SCORE) or pattern == PLACEHOLDER
    shares = {label: column for label, column in members.items() if column.within(1) and not column.flag}
    for labels in labelled:
        own = {label: column for label, column in members.items() if key_of(label) in labels.classes}
        if len(own) > 1 and labels.share_in(own) >= MOST_ROWS:
            if not any(column.flag for column in own.values()) and total_of(own.values()):
                return own
            if total_of(shares.values()):  # there are scores for classes that never occur
                return shares
            two_models = len(own) == 2 and own.keys() <= shares.keys() and not labels.multilabel
            if named and not two_models:
                return own
    if names.says(pattern, names.LOGIT) and "1" in members:
        return members
    return shares if named and total_of(shares.values()) else None


def _written(family: Facts, columns: list[Facts]) -> Facts:
    """Its columns are listed where a run would take others too for the pattern."""
    rest = [c for c in set(columns) - set(family.columns) if not (c.repeats and c.says(names.PREDICTION))]
    if family.name != PLACEHOLDER and any(class_in(family.name, column.name) for column in rest):
        family.yaml = "{" + ", ".join(f"{scalar(k)}: {c.yaml}" for k, c in family.members.items()) + "}"
    return family
