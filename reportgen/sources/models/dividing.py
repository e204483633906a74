"""Which rows a model is fitted on, which it is evaluated on, and the folds of both."""

import numpy as np

from reportgen.config import Config, Split
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded
from reportgen.sources.dataset import Division, Rows
from reportgen.stats.arrays import Array
from reportgen.wording import plural

from . import splits
from .fitting import natural_codes


def divide(config: Config, rows: Rows) -> tuple[Division, Coded | None]:
    """A reference is fitted on only where no other rows are left. Otherwise its fold is -1."""
    reference, where = rows.division().reference, config.where("split")
    codes, others = natural_codes(rows), np.arange(rows.design.size)
    if rows.reference is not None:
        others = others[~rows.reference]
    if rows.holdout is None:
        group = rows.design.take(others).group
        drawn = splits.holdout(codes[others], group, config.split or Split(), config.seed, where)
        train, test = (others[part] for part in drawn)
        return Division(test, reference, train), _folds(config, rows, codes, others)
    train, test = others[~rows.holdout[others]], np.flatnonzero(rows.holdout)
    if not len(train) and reference is not None:
        train = reference
    if not len(train):
        raise ReportgenError(f"{where}: all usable rows are on one side. Check the column.")
    both = np.union1d(train, test)
    group = rows.design.take(both).group
    _refuse_divided_groups(group, rows.holdout[both], where, "both the training rows and the holdout")
    return Division(test, reference, train), _folds(config, rows, codes, both)


def _folds(config: Config, rows: Rows, codes: Array, folded: Array) -> Coded | None:
    validation, group = config.cross_validation, rows.design.take(folded).group
    if validation and validation.folds:
        where = config.where("cross_validation", "folds")
        numbers = splits.folds(codes[folded], group, validation.folds, validation.shuffle, config.seed, where)
        fold = Coded(numbers, [str(number + 1) for number in range(validation.folds)])
    elif rows.fold:
        fold, where = rows.fold.take(folded), config.where("cross_validation", "fold")
        if fold.codes.min() < 0:
            raise ReportgenError(f"{where}: the reference is fitted on, and has no folds. Use {{folds: 5}}.")
        _refuse_divided_groups(group, fold.codes, where, "several folds")
    else:
        return None
    everywhere = np.full(rows.design.size, -1, fold.codes.dtype)
    everywhere[folded] = fold.codes
    return Coded(everywhere, fold.names)


def _refuse_divided_groups(group: Array | None, part: Array, where: str, parts: str) -> None:
    if group is None:
        return
    one_part = np.zeros(group.max() + 1, part.dtype)
    one_part[group] = part
    if divided := len(np.unique(group[one_part[group] != part])):
        raise ReportgenError(
            f"{where}: {plural(divided, 'group has', 'groups have')} rows in {parts}, so the model would be "
            "tested on what it has seen. Keep each value of dataset.group in one part."
        )
