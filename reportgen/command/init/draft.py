"""From what the columns hold to the config's lines."""

from collections.abc import Iterator

import numpy as np

from reportgen import limits
from reportgen.errors import ReportgenError, quoted
from reportgen.labels import folded, implied_pair, in_order
from reportgen.sources.tables.column import without_case

from . import vocabulary as v
from .families import Family, families, multilabel, total
from .lines import Line, choices, item, scalar, sequence, undecided, under
from .models import Found, find_models, may_be_score, stem
from .survey import Facts, Survey
from .target import classes_of, is_split, targets

_ESTIMATORS = ("random_forest", "gradient_boosting", "svm")
_MOST_IN_FULL = 20  # score columns; of more, the file's start has to do
_MOST_SLICES = 12


class Draft:
    """`dataset` holds the lines under that key, `rest` the sections after it, `notes` what to tell."""

    def __init__(self, file: str, survey: Survey) -> None:
        self.dataset: list[Line] = []
        self.rest: list[Line] = []
        self.notes: list[str] = []
        self._survey, self._columns = survey, list(survey.columns.values())
        self._free = [facts for facts in self._columns if not facts.nested]
        labelled = multilabel(self._free)
        if labelled and not any(set(f.labels) == set(labelled[0].members) for f in self._free):  # or one-hot
            self._multilabel(*labelled)
        else:
            self._single_label(file)
        self._suggest()
        if nested := [facts.name for facts in self._columns if facts.nested]:
            self.notes.append(
                f"Left out, since each cell holds several values: {choices(nested)}. To use such scores, "
                "save each class's in a column of its own."
            )

    def _multilabel(self, truth: Family, outputs: list[Family]) -> None:
        self.dataset.append(Line("target", scalar(truth.pattern), "One column for each label."))
        models: dict[str, dict[str, list[Line]]] = {}
        for family in outputs:
            key, name = "prediction" if family.flags else "scores", stem(family.words)
            scale = [] if family.flags else _scale(list(family.members.values()), summed=False)
            model = models.setdefault(family.pattern if key in models.get(name, {}) else name, {})
            model[key] = [Line(key, scalar(family.pattern)), *scale]
        self._models({name: [line for lines in m.values() for line in lines] for name, m in models.items()})
        used = [facts for family in (truth, *outputs) for facts in family.members.values()]
        self._take(used)
        flags = [facts for facts in used if not facts.fractional][:_MOST_IN_FULL]
        scores = [facts for facts in used if facts.fractional][:_MOST_IN_FULL]
        self._missing(self._survey.in_full(flags, scores), scores)
        self._split()

    def _single_label(self, file: str) -> None:
        numeric = families(facts for facts in self._free if facts.numbers is not None)
        possible, sure = targets(file, self._columns, numeric)
        target = possible[0]
        whole = self._survey.in_full([target])
        spellings = classes_of(whole[target.name]) or classes_of(target)
        coded = whole[target.name].coded
        commonest = set(without_case(coded).names if coded else spellings)
        classes = [label for label in spellings if label in commonest] or spellings
        self._take([target])
        self._split()
        others = [f for f in self._free if not (_is_id(f) or set(f.words) & v.FOLD or _is_weight(f))]
        found = find_models(target, classes, self._columns, others, numeric)[: limits.MODELS]
        predictions = [model.prediction for model in found if model.prediction]
        scores = [facts for model in found for facts in model.numeric]
        if found:
            whole |= self._survey.in_full(predictions, scores[:_MOST_IN_FULL])
        if sure:
            self.dataset.append(Line("target", scalar(target.name), "The true labels."))
            if len(classes) < len(spellings):
                note = "Labels that differ only in case are merged. List both spellings to keep them apart."
                self.dataset.append(Line("classes", sequence(in_order(classes)), note))
                self.notes.append(note)
            self._positive(classes, found, whole)
            self._missing(whole, scores)
        else:
            self.dataset.append(undecided("target", "The true labels", (facts.name for facts in possible)))
            if any(len(facts.labels) == 2 and not implied_pair(facts.labels) for facts in possible):
                comment = "The class to detect, if the target has two such as spam and ham."
                self.dataset.append(Line("positive", "CLASS", comment, optional=True))
            self._missing({f.name: whole[f.name] for f in predictions + scores if f.name in whole}, scores)
        if not found:
            self._fitted(file, target, others)
        else:
            names = [model.name for model in found]
            if not all(names) or len(set(names)) < len(names) or any(map(str.isdigit, names)):
                names = [(model.scores and model.scores.pattern) or model.columns[0].name for model in found]
            self._models({n: list(self._loaded(m, target, classes, whole)) for n, m in zip(names, found)})
        self._take([*predictions, *scores, *([] if sure else possible)])

    def _positive(self, classes: list[str], found: list[Found], whole: dict[str, Facts]) -> None:
        seen = [*classes, *(k for model in found if model.scores for k in model.scores.members)]
        if not implied_pair(classes):
            seen += [k for model in found if model.prediction for k in whole[model.prediction.name].labels]
        labels = in_order({folded(label): label for label in reversed(seen)}.values())
        pair, scores = implied_pair(labels), [model.score for model in found if model.score]
        # A lone p_0 is the score of the class that would be taken for the negative one.
        reversed_ = pair and len(scores) == 1 and scores[0].words[-1:] == [pair[0]]
        if len(labels) == 2 and (not pair or reversed_):
            what = (
                f"The class that {scalar(scores[0].name)} scores highly" if scores else "The class to detect"
            )
            self.dataset.append(undecided("positive", what, labels))
        elif len(labels) == 1:
            self.dataset.append(undecided("classes", "Every class, as [a, b]. The file holds only", labels))

    def _missing(self, whole: dict[str, Facts], scores: list[Facts]) -> None:
        numeric = {facts.name for facts in scores}
        lacking = [
            name
            for name, facts in whole.items()
            if (
                facts.numbers is not None and np.isnan(facts.numbers).any()
                if name in numeric
                else facts.coded and facts.coded.codes.min() < 0
            )
        ]
        if lacking:
            note = f"Rows with an empty cell in {choices(lacking)} are left out, and the page counts them."
            self.dataset.append(Line("missing", "drop", note))
            self.notes.append(note)

    def _loaded(
        self, model: Found, target: Facts, classes: list[str], whole: dict[str, Facts]
    ) -> Iterator[Line]:
        meanings = {
            "prediction": "The predicted labels.",
            "score": "The positive class's score.",
            "confidence": "The probability of the predicted class.",
        }
        for key, meaning in meanings.items():
            if facts := getattr(model, key):
                yield Line(key, scalar(facts.name), meaning)
        if family := model.scores:
            others = (facts.name for facts in self._columns if facts not in (target, model.prediction))
            if family.fits_pattern(others, classes):
                yield Line("scores", scalar(family.pattern), "One column for each class.")
            else:
                yield from under(
                    "scores", (Line(scalar(k), scalar(f.name)) for k, f in family.members.items())
                )
        names = [facts.name for facts in model.unsure]
        if names and len(classes) > 2:
            yield from under("scores", (undecided(scalar(k), "Its column", names) for k in in_order(classes)))
        elif names:
            yield undecided("score", "The positive class's score", names)
            if not model.prediction and not total(model.unsure):
                yield Line("estimator", "logistic_regression", "Instead, if all are features.", optional=True)
        if model.numeric:
            summed = bool(family or (names and len(classes) > 2))
            yield from _scale(
                model.numeric if summed else [whole.get(f.name, f) for f in model.numeric], summed
            )

    def _fitted(self, file: str, target: Facts, others: list[Facts]) -> None:
        features = [facts for facts in others if facts.numbers is not None or not facts.unique]
        if not features:
            raise ReportgenError(
                f"{file}: besides {quoted(target.name)}, no column holds predictions, scores or features. "
                "Add the model's outputs, or join another file to this one with dataset.id and model.path."
            )
        left_out = [facts for facts in self._free if facts not in features]
        if len(left_out) == 1 and left_out[0].unique and not any(facts.nested for facts in self._columns):
            self.dataset.append(Line("id", scalar(left_out[0].name), "Never a feature."))
        elif left_out or any(facts.nested for facts in self._columns):
            self.dataset.append(Line("features", sequence(facts.name for facts in features)))
        comment = f"Fitted on the other columns. Or: {choices(_ESTIMATORS)}"
        lines = [Line("estimator", "logistic_regression", comment)]
        for facts in list(filter(may_be_score, features))[:1]:
            lines.append(Line("score", scalar(facts.name), "Instead, if this is a model's.", optional=True))
        self.rest += under("model", lines)
        self.notes.append("No column looks like a model's output, so the config fits a model to the table.")

    def _models(self, models: dict[str, list[Line]]) -> None:
        if len(models) == 1:
            self.rest += under("model", *models.values())
        else:
            items = (item([Line("name", scalar(name)), *lines]) for name, lines in models.items())
            self.rest += under("models", (line for lines in items for line in lines))

    def _split(self) -> None:
        for facts in list(filter(is_split, self._free))[:1]:
            parts = self._survey.in_full([facts])[facts.name].labels
            held = [label for label in parts if folded(label) in v.HOLDOUT]
            if len(parts) > 1:
                what = "The rows to evaluate"
                test = (
                    Line("test", scalar(held[0]), f"{what}.")
                    if len(held) == 1
                    else undecided("test", what, parts)
                )
                self.rest += under("split", [Line("column", scalar(facts.name)), test])
                self._take([facts])

    def _suggest(self) -> None:
        """Keys that the remaining columns may be meant for."""
        hints = {
            "weight": (v.WEIGHT, "If these are sampling weights."),
            "count": (v.COUNT, "If a row stands for this many rows."),
        }
        for key, (words, comment) in hints.items():
            for facts in [f for f in self._free if set(f.words[-1:]) & words and f.numbers is not None][:1]:
                self.dataset.append(Line(key, scalar(facts.name), comment, optional=True))
                self._take([facts])
        for facts in [f for f in self._free if _is_id(f) and not f.unique and len(f.labels) != 1][:1]:
            comment = "If rows with the same id are not independent."
            self.dataset.append(Line("group", scalar(facts.name), comment, optional=True))
        for facts in [f for f in self._free if set(f.words) & v.FOLD][:1]:
            self.rest.append(Line("cross_validation", f"{{fold: {scalar(facts.name)}}}", optional=True))
            self._take([facts])
        groups = [f.name for f in self._free if not f.fractional and 1 < len(f.labels) <= _MOST_SLICES]
        if groups:
            self.rest.append(Line("slices", sequence(groups[:3]), "Figures for each group.", optional=True))
        gate = "[{metric: accuracy, versus: baseline, min: 0, bound: true}]"
        self.rest.append(Line("gates", gate, "Exit status 1 unless it beats guessing.", optional=True))

    def _take(self, used: list[Facts]) -> None:
        gone = set(used)
        self._free = [facts for facts in self._free if facts not in gone]


def _scale(columns: list[Facts], summed: bool) -> list[Line]:
    """Nothing for probabilities. `summed` columns hold one score for each class."""
    columns = [facts for facts in columns if facts.numbers is not None]
    whole = total(columns) if summed else None
    if whole == 100 or (columns and all(facts.percent_signs for facts in columns)):
        return [Line("scale", "percent")]
    tops = {"probability": 1, "percent": 100}
    fitting = [name for name, top in tops.items() if not summed and all(f.within(top) for f in columns)]
    said_otherwise = any(set(facts.words) & (v.MARGIN | v.PERCENT) for facts in columns)
    if whole == 1 or not columns or ("probability" in fitting and not said_otherwise):
        return []
    low, high = min(facts.span[0] for facts in columns), max(facts.span[1] for facts in columns)
    return [undecided("scale", f"The scores run from {low:.3g} to {high:.3g}", [*fitting, "logit", "raw"])]


def _is_id(facts: Facts) -> bool:
    return (
        bool(set(facts.words[-1:]) & v.ID)
        and not facts.fractional
        and (facts.unique or facts.words[-1] == "id")
    )


def _is_weight(facts: Facts) -> bool:
    """A plain `weight` may be in kilograms."""
    return facts.words[:1] in (["sample"], ["sampling"], ["case"]) and facts.words[-1] in v.WEIGHT
