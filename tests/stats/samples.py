"""Seeded samples of each task, as the columns and config keys that evaluate them."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit, softmax

from tests.support import results

TASKS = ("binary", "multiclass", "multilabel")
COSTS = {"false_positive": 1, "false_negative": 4}


@dataclass(frozen=True)
class Sample:
    task: str
    truth: np.ndarray  # a class per row, or (rows, labels)
    scores: np.ndarray  # (models, rows), or (models, rows, classes)
    roles: dict = field(default_factory=dict)  # `count`, `weight`, `group`, and `part` to slice by
    labels: str = "abcdefg"

    def take(self, rows):
        roles = {role: column[rows] for role, column in self.roles.items()}
        return replace(self, truth=self.truth[rows], scores=self.scores[:, rows], roles=roles)

    def having(self, **roles):
        return replace(self, roles=self.roles | roles)

    def evaluate(self, scale="probability", **config):
        columns, models = dict(self.roles), []
        dataset = {role: role for role in self.roles if role != "part"}
        if self.task == "multilabel":
            columns |= {f"y_{label}": column for label, column in zip(self.labels, self.truth.T)}
            dataset["target"] = "y_{class}"
        else:
            columns["y"] = np.array(list(self.labels))[self.truth]
        for name, scores in zip("mn", self.scores):
            if self.task == "binary":
                columns[name] = scores
                dataset |= {"positive": self.labels[1], "classes": list(self.labels[:2])}
                models.append({"name": name, "score": name, "scale": scale})
            else:
                columns |= {f"{name}_{label}": column for label, column in zip(self.labels, scores.T)}
                models.append({"name": name, "scores": name + "_{class}", "scale": scale})
        return results(columns, dataset=dataset, models=models, **config)

    def evaluate_fully(self, **config):
        """With every feature on."""
        if self.task == "binary":
            rules = [{"maximize": "f1"}, 0.3, {"recall": 0.8}, {"minimize": "expected_cost"}]
            config = {"thresholds": rules, "costs": COSTS} | config
        sample = self if "part" in self.roles else self.having(part=np.arange(len(self.truth)) % 2)
        return sample.evaluate(slices=["part"], min_slice_rows=1, **config)


def draw(task, rows=200, seed=0, models=1, classes=6, ties=True):
    random = np.random.default_rng(seed)
    classes = {"binary": 1, "multiclass": classes, "multilabel": 3}[task]
    if task == "multiclass":
        truth = random.choice(classes, rows, p=softmax(np.linspace(0, 1, classes)))
        signal = truth[:, None] == np.arange(classes)
    else:
        truth = signal = (random.random((rows, classes)) < 0.35).astype(int)
    logits = 1.5 * signal - 1 + random.normal(size=(models, rows, classes))
    if ties:  # few distinct values in each column, but no row with two equal scores
        logits = logits.round(0 if task == "multiclass" else 1) + np.arange(classes) / 64
    scores = softmax(logits, axis=-1).round(14) if task == "multiclass" else expit(logits)
    return Sample(task, truth[:, 0], scores[..., 0]) if task == "binary" else Sample(task, truth, scores)


def weights(rows, seed=0):
    return np.random.default_rng(seed).lognormal(0, 0.8, rows)


def values(metrics):
    return {name: figure["value"] for name, figure in metrics.items()}


def entries(data, path=()):
    """Every mapping within some results, with its path."""
    if isinstance(data, dict):
        yield path, data
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from entries(item, (*path, key))
