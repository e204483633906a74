"""Dividing rows into training rows, a holdout and folds. Groups always stay together."""

import warnings

import numpy as np
from sklearn import model_selection

from reportgen.config import Split
from reportgen.errors import ReportgenError
from reportgen.stats.arrays import Array
from reportgen.wording import plural


def holdout(truth: Array, group: Array | None, split: Split, seed: int, where: str) -> tuple[Array, Array]:
    """The training rows and the holdout, as `train_test_split` draws them where there are no groups."""
    seed = seed if split.seed is None else split.seed
    size = split.test_size if split.test_size < 1 else int(split.test_size)
    strata = truth
    if group is not None:
        strata = _rarest_class(truth, group)
        size = size if size < 1 else size / len(truth)
    units = np.arange(len(strata))
    lone = (np.bincount(strata)[strata] < 2) & split.stratify  # cannot be on both sides, so it is trained on
    lone &= not lone.all()
    units, classes = units[~lone], len(np.unique(strata[~lone]))
    tested = size * len(units) if size < 1 else size
    if not 0 < np.ceil(tested) < len(units):
        raise ReportgenError(
            f"{where}: {_units(len(units), group)} cannot be split with a test_size of {split.test_size:g}. "
            f"Lower it, or add {'rows' if group is None else 'groups'}."
        )
    stratify = split.stratify and classes <= min(np.ceil(tested), len(units) - np.ceil(tested))
    train, test = model_selection.train_test_split(
        units, test_size=size, random_state=seed, stratify=strata[units] if stratify else None
    )
    train = np.concatenate([train, np.flatnonzero(lone)])
    if group is None:
        return train, test
    return np.flatnonzero(np.isin(group, train)), np.flatnonzero(np.isin(group, test))


def folds(truth: Array, group: Array | None, count: int, shuffle: bool, seed: int, where: str) -> Array:
    """Each row's fold, stratified by class."""
    strata = truth if group is None else _rarest_class(truth, group)
    if len(strata) < count:
        raise ReportgenError(
            f"{where}: {_units(len(strata), group)} cannot make {count} folds. Use fewer folds or more data."
        )
    kind = model_selection.StratifiedKFold if np.bincount(strata).max() >= count else model_selection.KFold
    fold = np.zeros(len(strata), np.int16)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # that a rare class is not in every fold
        splitter = kind(count, shuffle=shuffle, random_state=seed if shuffle else None)
        for number, (_, test) in enumerate(splitter.split(strata, strata)):
            fold[test] = number
    return fold if group is None else fold[group]


def _units(count: int, group: Array | None) -> str:
    return plural(count, "row" if group is None else "group")


def _rarest_class(truth: Array, group: Array) -> Array:
    """The class by which each group is stratified: the rarest that it holds."""
    rarity = np.argsort(np.argsort(-np.bincount(truth), kind="stable"))
    strata = np.zeros(group.max() + 1, np.intp)
    np.maximum.at(strata, group, rarity[truth])
    return strata
