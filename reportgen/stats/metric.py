"""What a metric says of itself. Measuring, tables, gates and the docs' tests all follow these traits."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Literal

from .arrays import Array
from .counts import Formula

Task = Literal["binary", "multiclass", "multilabel"]
Kind = Literal[
    "class",  # a formula of one class's counts against the rest
    "overall",  # a formula of all classes' counts
    "rows",  # from each row's answer, and not from those counts
    "scores",  # from the scores, whatever the threshold
    "section",  # measured by one section, which offers it to the gates
]


class In(Flag):
    """The tables of the page."""

    NONE = 0
    HEADLINE = auto()  # the summary's, by default
    CONSTANTS = auto()  # beside answers that never change
    METRICS = auto()
    THRESHOLDS = auto()
    EXPLORER = auto()
    RANKING = auto()
    CALIBRATION = auto()
    CLASSES = auto()
    AVERAGES = auto()
    COMPARISON = auto()
    PREVALENCE = auto()  # at another share of positives
    GRADES = auto()
    BUDGETS = auto()
    PARTS = auto()  # of slices, periods and segments


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    kind: Kind
    question: str  # {pos}, {neg}, {row}, {rows} and {outscore} stand for the report's own words
    formula: Formula | None = None
    written: str = ""  # the formula for readers, in the {terms} of `sections/metrics/working.py`
    written_for_more: str = ""  # the same with more than two classes, or labels
    aliases: str = ""
    proper_noun: bool = False  # so that its title keeps the capital inside a sentence

    tasks: tuple[Task, ...] = ("binary",)
    needs: str = ""  # the config's key without which no report has it
    per_class: bool = False  # whether each class has it too, in every task
    compares: str = ""  # the share in which it sets one group against another
    base: str = ""  # the metric that it is an average of
    average: Literal["macro", "weighted", "micro", ""] = ""
    is_accuracy: bool = False  # where each row has one valid answer
    follows_accuracy: bool = False  # where the classes are of one size

    better: Literal["higher", "lower", "neither"] = "higher"
    range: tuple[float, float] = (0, 1)
    percent: bool = False
    proportion: bool = False  # a share of rows, whose interval is Wilson's
    paired_test: Literal["McNemar", "DeLong", "Wald"] = "Wald"
    undefined: str = "there are no rows"
    biased: bool = False  # so that no interval would hold

    # The baseline is the best constant answer's figure, unless one of these says otherwise.
    no_skill: float | None = None  # whatever the classes' shares
    of_shares: Callable[[Array], float | None] | None = None  # with the shares as every row's probabilities
    trivial: bool = False  # a constant answer gets it perfect, so the page gives no baseline
    ideal: float | None = None  # what stands in for a baseline

    tables: In = In.NONE
    with_two: In = In.NONE  # further tables, with two classes
    with_more: In = In.NONE  # further tables, with more classes or labels
    priority: int = 9  # in the headline; the lowest comes first

    @property
    def family(self) -> str:
        return self.base or self.name

    @property
    def sign(self) -> int:
        """1 where more is better, -1 where less is, and 0 where neither is."""
        return {"higher": 1, "lower": -1, "neither": 0}[self.better]

    def stands_in(self, table: In, task: str) -> bool:
        return table in self.tables | (self.with_two if task == "binary" else self.with_more)
