"""An entry of `fairness`, with its names found among the classes and the groups."""

from dataclasses import dataclass

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.evaluation.names import one_of
from reportgen.evaluation.partitions import MISSING, Partition
from reportgen.evaluation.review import Review


@dataclass(frozen=True)
class Groups:
    column: str
    partition: Partition
    sizes: dict[str, int]
    against: str | None  # None if no group is large enough
    favourable: int
    label: int  # the class whose rates are compared: the positive one or, among more, the favourable one


def groups_of(review: Review, index: int) -> Groups:
    config, predictions = review.config, review.predictions
    entry, design = config.fairness[index], predictions.design
    if predictions.task == "multilabel":
        raise ReportgenError(
            f"{config.where('fairness')}: with several labels to a row, no one answer is the favourable one. "
            "Evaluate the label that matters by itself, or move the column to slices."
        )
    partition = Partition.of([predictions.fairness[entry.column]], design, config.min_slice_rows)
    if len(partition.parts) > limits.GROUPS:
        raise ReportgenError(
            f"{config.where('fairness', index)}: its {len(partition.parts):,} groups are past the limit of "
            f"{limits.GROUPS:,}. Compare by a coarser column, give bins, or raise min_slice_rows."
        )
    labels = {name: label for label, name in predictions.names.items()} | {k: k for k in predictions.classes}
    written = one_of(entry.favourable, list(labels), config.where("fairness", index, "favourable"), "class")
    favourable = predictions.classes.index(labels[written])
    sizes = {
        name: len(rows) if design.count is None else int(design.count[rows].sum())
        for name, rows in partition.parts.items()
    }
    against = max(sizes, key=lambda name: (name != MISSING, sizes[name]), default=None)
    if entry.against:
        noun = f"group of at least {config.min_slice_rows} rows (min_slice_rows) named"
        against = one_of(entry.against, list(sizes), config.where("fairness", index, "against"), noun)
    label = 1 if predictions.task == "binary" else favourable
    return Groups(entry.column, partition, sizes, against, favourable, label)
