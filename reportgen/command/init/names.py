"""What people and tools call their columns. A name nominates a column for a job; its values must agree."""

import re


def words_of(name: str) -> list[str]:
    """The name rawPrediction_2 has the words raw, prediction and 2."""
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TRUTH = _set("true truth actual gold gt obs observed")
LABEL = _set("label labels class target y outcome")  # tools call a model's answer by these too
PREDICTION = _set("pred preds predict predicted prediction predictions yhat hat")
ANSWER = _set("answer answers response completion")
LOGIT = _set("logit logits logodds")
OUTPUT = PREDICTION | LOGIT | _set("prob probs proba probas probability probabilities phat")
CONFIDENCE = _set("confidence conf")
NEGATIVE = _set("0 neg negative no not false")
OTHER_SCALE = LOGIT | _set("odds margin decision pct percent percentage")
SCORE = OUTPUT | CONFIDENCE | OTHER_SCALE | _set("score scores risk p output")  # credit_score is a feature
# What is left of an output's name without these is its model's name.
GENERIC = SCORE | ANSWER | LABEL | _set("model function positive pos raw")
UNLABELLED = _set("-1 -9 -99 -100 -999 ? unknown unlabelled unlabeled ignore")  # among the true labels

ID = _set("id uuid guid index idx patient subject user customer")
FOLD = _set("fold resample")
COUNT = _set("count counts cnt n num freq frequency cases people rows total")
_WEIGHT = re.compile(r"weight|wgt|wght|\bwt|wts?\b|\b([ps]?w|ipt?w|multiplier)\b")
PART = _set("train training test testing val valid validation dev holdout oot")
SPLIT = PART | _set("split set subset partition model")


def says(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def as_truth(words: list[str]) -> int:
    """2 for a name such as y_true, 1 for one such as label, which may also be a model's answer, else 0."""
    if TRUTH.intersection(words) and SCORE.isdisjoint(words):
        return 2
    return int(bool(LABEL.intersection(words)) and set(words) <= LABEL | {"test", "binary", "id"})


def is_weight(name: str) -> bool:
    return bool(_WEIGHT.search(" ".join(words_of(name))))
