"""An estimator is fitted on classes numbered from 0, so its parameters that name classes are rewritten."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from reportgen.errors import ReportgenError, listed, quoted, suggestion
from reportgen.labels import as_number, canonical, implied_pair, match

from .anatomy import grids, parts

_BY_CLASS = ("class_weight", "sampling_strategy")
_ONE_CLASS = ("constant", "pos_label")
_IN_CLASS_ORDER = ("priors", "class_prior")


def sorted_as_scikit_learn(labels: list[str]) -> list[str]:
    numeric = all(as_number(label) is not None for label in labels)
    return sorted(labels, key=lambda label: as_number(label) or 0) if numeric else sorted(labels)


@dataclass
class Numbering:
    labels: list[str]  # those of the rows to fit on; each one's number is its position
    classes: list[str]  # all of the report's
    where: str

    def rewrite(self, model: Any) -> None:
        """Changes the parameters of the model's estimators, searches and scorers in place."""
        frozen = [part for part in parts(model) if isinstance(part, FrozenEstimator)]
        self._check_frozen(frozen)
        shared = set(map(id, parts(frozen)))  # with the user's own object, since cloning keeps them
        for part in [part for part in parts(model) if id(part) not in shared]:
            if hasattr(part, "get_params"):
                given = part.get_params(deep=False)
                numbered = {name: self._value(name, value) for name, value in given.items()}
                if changed := {name: value for name, value in numbered.items() if value is not given[name]}:
                    part.set_params(**changed)
            elif "_score_func" in vars(part):  # a scorer, whose arguments have no public name
                part._kwargs = {name: self._value(name, value) for name, value in part._kwargs.items()}
            for grid in grids(part):
                for key, values in grid.items():
                    if isinstance(values, list | tuple):
                        grid[key] = [self._value(key.split("__")[-1], value) for value in values]

    def by_label(self, name: str, value: Any) -> Any:
        """Returns a rewritten parameter's value in terms of the labels again."""
        if name in _BY_CLASS and isinstance(value, dict):
            return {self.labels[number]: amount for number, amount in value.items()}
        if name in _ONE_CLASS and value is not None:
            return self.labels[value]
        if name in _IN_CLASS_ORDER and np.shape(value) == (len(self.labels),):
            return dict(zip(self.labels, value))
        return value

    def _check_frozen(self, frozen: list[Any]) -> None:
        for part in (part for part in frozen if hasattr(part, "classes_")):
            numbered = np.array_equal(part.classes_, np.arange(len(self.labels)))
            if not numbered or self.labels != sorted_as_scikit_learn(self.labels):
                raise ReportgenError(
                    f"{self.where}: its frozen classifier has the classes {listed(part.classes_)}, but "
                    f"the rest would be fitted with {listed(self.labels)} numbered from 0. Fit the whole "
                    "model yourself, and pass it fitted."
                )

    def _value(self, name: str, value: Any) -> Any:
        if value is None:
            return None
        if name in _BY_CLASS and isinstance(value, dict):
            meant = {self._label(label, name): amount for label, amount in value.items()}
            return {number: meant[label] for number, label in enumerate(self.labels) if label in meant}
        if name in _ONE_CLASS:
            return self.labels.index(self._label(value, name))
        if name == "labels" and np.ndim(value) == 1:
            meant = {self._label(label, name): None for label in value}
            return [self.labels.index(label) for label in meant if label in self.labels]
        if name in _IN_CLASS_ORDER and np.shape(value) == (len(self.labels),):
            by_label = dict(zip(sorted_as_scikit_learn(self.labels), value))
            return [by_label[label] for label in self.labels]
        return value

    def _label(self, written: Any, parameter: str) -> str:
        label = canonical(written)
        if isinstance(written, bool) and implied_pair(self.classes) == ("no", "yes"):  # a bare yes in YAML
            label = "yes" if written else "no"
        if found := match(label, self.classes):
            return found
        advice = suggestion(label, self.classes, "classes")
        raise ReportgenError(
            f"{self.where}: {parameter} names {quoted(label)}, which is not a class. {advice}"
        )
