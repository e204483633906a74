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
LOGIT = _set("logit logits logodds")
OUTPUT = PREDICTION | LOGIT | _set("prob probs proba probas probability probabilities phat")
CONFIDENCE = _set("confidence conf")
NEGATIVE = _set("0 neg negative no not false")
OTHER_SCALE = LOGIT | _set("odds margin decision pct percent percentage")
SCORE = OUTPUT | CONFIDENCE | OTHER_SCALE | _set("score scores risk p output")  # credit_score is a feature
# What is left of an output's name without these is its model's name.
GENERIC = SCORE | LABEL | _set("model function positive pos")

ID = _set("id uuid guid index idx patient subject user customer")
FOLD = _set("fold resample")
COUNT = _set("count counts cnt n num freq frequency cases people rows total")
_WEIGHT = re.compile(r"weight|wgt|wght|\bwt|wts?\b|\b([ps]?w|ipt?w|multiplier)\b")
PART = _set("train training test testing val valid validation dev holdout oot")
SPLIT = PART | _set("split set subset partition model")


def is_score(name: str) -> bool:
    return not SCORE.isdisjoint(words_of(name))


def is_weight(name: str) -> bool:
    return bool(_WEIGHT.search(" ".join(words_of(name))))
