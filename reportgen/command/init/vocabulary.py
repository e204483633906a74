"""What people and tools call their columns."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TRUTH = _set("label labels target y true truth actual obs observed outcome gold gt")
BESIDE_TRUTH = _set("ground class value test is binary")  # as in ground_truth; alone they settle nothing
PREDICTION = _set("pred preds predict predicted prediction predictions yhat hat")
PROBABILITY = _set("prob probs proba probas probability probabilities phat")
MARGIN = _set("logit logits logodds odds margin decision")
PERCENT = _set("pct percent percentage")
CONFIDENCE = _set("confidence conf")
OUTPUT = PREDICTION | PROBABILITY | _set("logit logits logodds")  # any name with one of these is a model's
# These may name a feature too, as in credit_score.
MAYBE_OUTPUT = MARGIN | CONFIDENCE | _set("score scores risk p output")
MODEL = _set("model baseline candidate current champion challenger old new xgb xgboost lgbm rf lr svm nn")
# What is left of a column's name without these is its model's name.
GENERIC = OUTPUT | MAYBE_OUTPUT | PERCENT | _set("y label class raw log function positive pos")

ID = _set("id uuid guid key index idx")
FOLD = _set("fold resample")
WEIGHT = _set("weight weights")
COUNT = _set("count n freq frequency")
HOLDOUT = _set("test holdout")
TRAINING = _set("train training")
