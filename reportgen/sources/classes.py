"""Settling the classes, their order and the positive one, from every label that was seen."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import ABSENT, IMPLIED_PAIRS, as_number, folded, implied_pair, in_order, likeness, match
from reportgen.predictions import Coded
from reportgen.stats.arrays import Array
from reportgen.stats.blocks import sums

from .tables.column import Column, TooManyLabelsError, renamed

_BOOLEAN_PAIRS = [pair for pair in IMPLIED_PAIRS if "-1" not in pair]  # -1 marks the outlier in some tools
_TAKING_SIDES = ("thresholds", "costs", "prevalence", "fairness", "gates", "headline")  # may need a positive
_MOST_FRACTIONS = 20  # distinct non-whole numbers that still pass for classes, such as half-star ratings


class Seen(NamedTuple):
    """The labels of one column or one model's scores, and where to find each."""

    labels: list[str]
    where: Callable[[str], str]
    column_names: bool = False  # which match a class in any letter case
    labels_key: str = ""  # a model's config key that maps its labels to the true ones
    renamed: bool = False  # by that key
    saved: bool = False  # whether they are a saved model's classes

    @property
    def mapping_advice(self) -> str:
        return f"Map the model's labels to the true ones under {self.labels_key}. " if self.labels_key else ""


@dataclass
class Classes:
    labels: list[str]  # a positive one comes second
    meanings: dict[str, str] = field(default_factory=dict)  # labels that stand for a class spelt otherwise
    binary: bool = False  # whether there is a positive class

    def meaning(self, label: str) -> str:
        return self.meanings.get(label, label)

    def codes(self, coded: Coded) -> Coded:
        return renamed(coded, [self.meaning(name) for name in coded.names], self.labels)


def read_labels(
    column: Column,
    declared: Collection[str] = (),
    advice: str = "reportgen evaluates classifiers only.",
    ignored: Collection[str] = (),
) -> Coded:
    """A column of classes. One of ids or measurements is refused before any work is done on it."""
    try:
        coded = column.labels(limits.CLASSES, [*declared, *ignored])
        count, labels = len(coded.names), coded.names
    except TooManyLabelsError as many:
        count, labels = many.count, many.examples
    fractions = _fractions(labels)
    varied = len(fractions) > _MOST_FRACTIONS or len(fractions) > max(3, 0.7 * len(column))
    if varied and None not in map(as_number, labels) and not declared:
        raise ReportgenError(
            f"{column.place}: its values are continuous ({listed(fractions, 3)}), not classes. {advice} "
            "If they are classes, list them under dataset.classes."
        )
    if count > limits.CLASSES:
        raise ReportgenError(
            f"{column.place}: {count:,} different labels ({listed(labels, 3)}) are past the limit of "
            f"{limits.CLASSES:,} classes. If this is an id, name the column of labels instead; if its cells "
            "hold several labels each, set dataset.tags."
        )
    return coded


def seen_in(column: Column, coded: Coded, rows: Array | None) -> Seen:
    """The labels that occur in the rows that are used, the commonest first."""
    codes = coded.codes if rows is None else coded.codes[rows]
    uses = sums(codes[codes >= 0] if codes.min(initial=0) < 0 else codes, len(coded.names))

    def where(label: str) -> str:
        row = int(np.argmax(coded.codes == coded.names.index(label)))
        return f"{column.locate(row)}, column {quoted(column.name)}"

    return Seen([coded.names[code] for code in np.argsort(-uses, kind="stable") if uses[code]], where)


def settle(config: Config, truth: Seen, others: Sequence[Seen], binary_key: str | None) -> Classes:
    """`binary_key` is a config key that only makes sense with two classes, if there is one."""
    dataset = config.dataset
    classes = Classes(list(dataset.classes or []))
    for seen in (truth, *others):
        admit(classes, seen, closed=dataset.classes is not None)
    true_labels = {classes.meaning(label) for label in truth.labels}
    if dataset.classes is None:
        for seen in others:
            _refuse_misfit(seen, classes, true_labels)
        _refuse_mixed_spellings(classes.labels, (truth, *others))
        classes.labels = in_order(classes.labels)
        for seen in others:
            _refuse_strangers(seen, classes, true_labels, dataset.positive)
    if len(classes.labels) > limits.CLASSES:
        raise ReportgenError(
            f"{config.where('dataset')}: the labels and predictions together are past the limit of "
            f"{limits.CLASSES:,} classes. Check that both columns hold labels."
        )
    if len(classes.labels) == 1:
        classes.labels = list(implied_pair(classes.labels) or classes.labels)
    if len(classes.labels) == 1 and dataset.positive and not dataset.classes:
        misspelt = get_close_matches(folded(dataset.positive), [folded(classes.labels[0])])
        classes.labels += [] if misspelt else [dataset.positive]
    if len(classes.labels) == 1:
        raise ReportgenError(
            f"{truth.where(truth.labels[0])}: {quoted(truth.labels[0])} is the only class. "
            "List the others too, under dataset.classes."
        )
    if len(classes.labels) > 2:
        if key := "dataset.positive" if dataset.positive else binary_key:
            raise _not_binary(key, classes, truth, others)
    elif positive := _positive(config, classes):
        classes.labels.sort(key=positive.__eq__)
        classes.binary = True
    return classes


def display_names(config: Config, labels: list[str]) -> dict[str, str]:
    by_folded: dict[str, list[str]] = {}
    for label in labels:
        by_folded.setdefault(folded(label), []).append(label)
    meant = {key: match(key, by_folded.get(folded(key), [])) for key in config.dataset.names}
    names = {label: config.dataset.names[key] for key, label in meant.items() if label}
    stray = [key for key, label in meant.items() if label is None]
    if stray and len(names) < len(labels):
        advice = suggestion(stray[0], labels, "classes")
        raise ReportgenError(
            f"{config.where('dataset', 'names', stray[0])}: there is no such class. {advice}"
        )
    shown = {label: names.get(label, label) for label in labels}
    if len(set(shown.values())) < len(labels):
        raise ReportgenError(
            f"{config.where('dataset', 'names')}: two classes would have the same name. Change one."
        )
    return shown


def _not_binary(key: str, classes: Classes, truth: Seen, others: Sequence[Seen]) -> ReportgenError:
    """Points at the rarest true label or, if the truth has just two, at a model's third."""
    true_labels = {classes.meaning(label) for label in truth.labels}
    seen, label = truth, truth.labels[-1]
    if len(true_labels) < 3:
        strangers = ((s, x) for s in others for x in s.labels if classes.meaning(x) not in true_labels)
        seen, label = next(strangers, (seen, label))
    mend = "If it marks a missing label, empty the cell" if label.lower() in ABSENT else "Correct the label"
    other = "remove that key" if key == "dataset.positive" else "give one column per class under scores"
    return ReportgenError(
        f"{seen.where(label)}: with {quoted(label)} there are {len(classes.labels):,} classes "
        f"({listed(classes.labels)}), but {key} is for two. {mend}; for a multi-class task, {other}."
    )


def _fractions(labels: Iterable[str]) -> list[str]:
    return [label for label in labels if (as_number(label) or 0) % 1]


def _likeness(label: str) -> str:
    """What labels share that may be one class spelt in two ways: Cat and cat, or 1.5 and 1,50."""
    return label.replace(",", ".").rstrip("0") if _fractions([label]) else likeness(label)


def admit(classes: Classes, seen: Seen, closed: bool) -> None:
    """Add a column's labels to the classes, or note which class each one means."""
    known = set(classes.labels)
    by_folded: dict[str, list[str]] = {}
    for label in classes.labels:
        by_folded.setdefault(_likeness(label), []).append(label)
    ours, theirs = (next((p for p in _BOOLEAN_PAIRS if set(s) <= set(p)), None) for s in (known, seen.labels))
    if known and ours and theirs and ours != theirs:  # such as True for 1
        classes.meanings.update(zip(theirs, ours))
        classes.labels[:] = classes.labels if closed else ours
        return
    for label in seen.labels:
        alike = by_folded.setdefault(_likeness(label), [])
        if label in known:
            continue
        if len(alike) == 1 and (closed or seen.column_names):
            classes.meanings[label] = alike[0]
        elif alike:
            how = "letter case" if label.casefold() == alike[0].casefold() else "how they are written"
            raise ReportgenError(
                f"{seen.where(label)}: {quoted(label)} and {quoted(alike[0])} differ only in {how}. Under "
                "dataset.classes, list one of them to merge them, or both to keep them apart."
            )
        elif closed:
            raise ReportgenError(
                f"{seen.where(label)}: {quoted(label)} is not in dataset.classes. Correct it, or add it "
                f"there. {seen.mapping_advice}" + suggestion(label, classes.labels, "classes")
            )
        else:
            classes.labels.append(label)
            alike.append(label)


def _refuse_mixed_spellings(labels: list[str], seen: Sequence[Seen]) -> None:
    """0, 1 and true together are two classes spelt in two ways, not three."""
    if set(labels) == {"-1", "0", "1"}:  # three real classes, unless one side has 0/1 and the other -1/1
        mixed = all(any(set(s.labels) == {negative, "1"} for s in seen) for negative in ("0", "-1"))
    else:
        mixed = len(labels) > 2 and set(labels) <= {label for pair in IMPLIED_PAIRS for label in pair}
    if mixed:
        last = next(s for s in reversed(seen) if s.labels)
        place = last.where(last.labels[-1])
        raise ReportgenError(
            f"{place}: the labels {listed(labels)} look like two classes spelt in several ways. Spell "
            "them one way, or list them all under dataset.classes if they do differ."
        )


def _refuse_misfit(seen: Seen, classes: Classes, true_labels: set[str]) -> None:
    """A model may lack a class or know one more. One that does both probably numbers them otherwise."""
    labels = {classes.meaning(label) for label in seen.labels}
    extra, lacking = labels - true_labels, true_labels - labels
    ours, theirs = ({as_number(label) for label in side} for side in (true_labels, labels))
    shifted = len(ours) > 2 and any(theirs == {(n or 0) + step for n in ours} for step in (-1, 1))
    misnumbered = lacking and labels & true_labels and (seen.saved or shifted)
    if extra and len(labels | true_labels) > 2 and (seen.renamed or misnumbered):
        raise ReportgenError(
            f"{seen.where(next(x for x in seen.labels if classes.meaning(x) in extra))}: the model's labels "
            f"({listed(in_order(labels))}) do not fit the true ones ({listed(in_order(true_labels))}). "
            f"{seen.mapping_advice}If they are right, list them all under dataset.classes."
        )


def _refuse_strangers(seen: Seen, classes: Classes, true_labels: set[str], positive: str | None) -> None:
    labels = {classes.meaning(label) for label in seen.labels}
    if not seen.column_names and not _fractions(true_labels) and (odd := _fractions(seen.labels)):
        raise ReportgenError(
            f"{seen.where(odd[0])}: {quoted(odd[0])} is not like the true labels "
            f"({listed(in_order(true_labels))}). Probabilities go under score, not prediction. If it is a "
            "class, list them all under dataset.classes."
        )
    extra = sorted(labels - true_labels)
    shifted = (true_labels, labels) == ({"0", "1"}, {"1", "2"})
    binary = len(true_labels) == 2 and implied_pair(true_labels) and not seen.column_names
    if binary and len(extra) == 1 and (shifted or extra[0].lower() in ABSENT):
        raise ReportgenError(
            f"{seen.where(extra[0])}: {quoted(extra[0])} is none of the true labels "
            f"({listed(in_order(true_labels))}). {seen.mapping_advice}Empty a cell that has no "
            "prediction. If it is a third class, list them all under dataset.classes."
        )
    both = labels | true_labels
    if labels and not labels & true_labels and not (len(both) == 2 and (positive or implied_pair(both))):
        raise ReportgenError(
            f"{seen.where(seen.labels[0])}: the model's labels ({listed(in_order(labels))}) share none "
            f"with the true ones ({listed(in_order(true_labels))}). {seen.mapping_advice}If they are "
            "right, list them all under dataset.classes."
        )


def _positive(config: Config, classes: Classes) -> str | None:
    """None where none is named or implied and nothing needs one: the two classes are then treated alike."""
    written, labels = config.dataset.positive, classes.labels
    pair = implied_pair(labels)
    if written is None:
        if pair:
            return pair[1]
        if all(model.labels_only for model in config.all_models) and not config.given(*_TAKING_SIDES):
            return None
        raise ReportgenError(
            f"{config.where('dataset')}: which class is the positive one, {quoted(labels[0])} or "
            f"{quoted(labels[1])}? Set dataset.positive to the one that the model looks for."
        )
    if label := match(classes.meaning(written), labels):
        return label
    if pair in _BOOLEAN_PAIRS and (theirs := implied_pair([written])) in _BOOLEAN_PAIRS and pair and theirs:
        return pair[theirs.index(written)]
    advice = suggestion(written, labels, "classes")
    raise ReportgenError(
        f"{config.where('dataset', 'positive')}: there is no class {quoted(written)}. {advice}"
    )
