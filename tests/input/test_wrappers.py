"""Estimators inside pipelines, searches and ensembles get the right classes and weights."""

import json
from pathlib import Path

import numpy as np
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from .helpers import patients, refused
from .modelling import predictions

pytestmark = pytest.mark.usefixtures("one_thread")

TABLE = patients(160).drop(columns="c").assign(part=["train", "test"] * 80)
TRAIN, TEST = (TABLE[TABLE.part == part] for part in ("train", "test"))
FEATURES = ["a", "b"]
FRAUD = TABLE.assign(y=np.where(TABLE.y, "fraud", "legit"))


def run(estimator, table=TABLE, **dataset):
    return predictions(
        table, {"estimator": estimator}, dataset, split={"column": "part", "test": "test"}
    ).models[0]


def weighted(estimator):
    return run(estimator, TABLE.assign(w=1 + 9 * TABLE.y), weight="w")


def weighted_by_hand(estimator):
    weights = 1 + 9 * TRAIN.y
    estimator.fit(TRAIN[FEATURES], TRAIN.y, sample_weight=weights / weights.mean())
    return pytest.approx(estimator.predict_proba(TEST[FEATURES])[:, 1])


def piped(classifier):
    return Pipeline([("nothing", "passthrough"), ("last", classifier)])


WRAPPERS = {
    "search": lambda inner: GridSearchCV(inner, {}, cv=2),
    "scored search": lambda inner: GridSearchCV(piped(inner), {}, scoring=["f1", "recall"], refit="f1", cv=2),
    "swapping search": lambda inner: GridSearchCV(piped(GaussianNB()), {"last": [inner]}, cv=2),
    "nested pipelines": lambda inner: piped(piped(inner)),
    "voting": lambda inner: VotingClassifier([("one", inner)], voting="soft"),
}
ROUTED_ONLY = {
    "voting pipelines": lambda inner: VotingClassifier([("one", piped(inner))], voting="soft"),
    "threshold": lambda inner: FixedThresholdClassifier(piped(inner)),
    "tuned": lambda inner: TunedThresholdClassifierCV(inner, scoring="f1", cv=2),
    "one against the rest": OneVsRestClassifier,
    "selection": lambda inner: RFECV(inner, min_features_to_select=2, cv=2),
}


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("name", WRAPPERS | ROUTED_ONLY)
def test_weights_reach_a_wrapped_classifier(name, routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        found = weighted((WRAPPERS | ROUTED_ONLY)[name](LogisticRegression()))
    assert (found.output.scores, found.notes) == (weighted_by_hand(LogisticRegression()), [])


@pytest.mark.parametrize("name", WRAPPERS)
def test_weights_reach_a_classifier_that_has_no_routing(name):
    boosted = AdaBoostClassifier(n_estimators=3, random_state=0)
    assert weighted(WRAPPERS[name](boosted)).output.scores == weighted_by_hand(boosted)


def test_the_users_own_requests_for_weights_hold():
    with sklearn.config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
        model = make_pipeline(scaler, LogisticRegression().set_fit_request(sample_weight=True))
        assert weighted(model).output.scores == weighted_by_hand(model)


def test_the_note_names_what_went_without_weights():
    members = [("near", KNeighborsClassifier()), ("line", LogisticRegression())]
    for model in (piped(KNeighborsClassifier()), VotingClassifier(members, voting="soft")):
        (note,) = weighted(model).notes
        assert note.startswith("KNeighborsClassifier could not be given the weights")
    mixed = weighted(GridSearchCV(piped(GaussianNB()), {"last": [member for _, member in members]}, cv=2))
    assert mixed.notes[0].startswith("GridSearchCV could not")


def test_the_positive_class_is_fitted_as_one():
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring="f1", cv=2)
    found = run(tuned, FRAUD, positive="fraud").output
    assert found.predicted.tolist() == tuned.fit(TRAIN[FEATURES], TRAIN.y).predict(TEST[FEATURES]).tolist()
    boosted = pytest.importorskip("xgboost").XGBClassifier(n_estimators=2, scale_pos_weight=9, n_jobs=1)
    found = run(boosted, TABLE.assign(y=1 - TABLE.y), positive=0).output
    assert found.scores == pytest.approx(
        boosted.fit(TRAIN[FEATURES], TRAIN.y).predict_proba(TEST[FEATURES])[:, 1]
    )


def test_priors_grids_and_scorers_keep_their_meaning():
    weights = [{"fraud": 9}, {"legit": 9}]
    scorer = make_scorer(recall_score, pos_label="legit")
    search = GridSearchCV(LogisticRegression(), {"class_weight": weights}, scoring=scorer, cv=2)
    for model in (GaussianNB(priors=[0.1, 0.9]), search):
        found = run(model, FRAUD, positive="fraud")
        model.fit(TRAIN[FEATURES], FRAUD.y[TRAIN.index])
        assert found.output.scores == pytest.approx(model.predict_proba(TEST[FEATURES])[:, 0])
    assert found.parameters == search.best_params_ == {"class_weight": {"legit": 9}}


def test_a_frozen_classifier_must_share_the_numbering():
    model = CalibratedClassifierCV(FrozenEstimator(LogisticRegression().fit(TRAIN[FEATURES], TRAIN.y)))
    found = run(model).output.scores
    with refused("frozen"):
        run(model, positive=0)
    assert found == pytest.approx(model.fit(TRAIN[FEATURES], TRAIN.y).predict_proba(TEST[FEATURES])[:, 1])


@pytest.mark.parametrize("wrap", [lambda stack: stack, piped, WRAPPERS["search"]])
def test_an_unfitted_stack(wrap):
    stack = StackingClassifier([("bayes", GaussianNB())], cv=2)
    found = run(wrap(stack)).output.scores
    assert found == pytest.approx(stack.fit(TRAIN[FEATURES], TRAIN.y).predict_proba(TEST[FEATURES])[:, 1])


@pytest.mark.parametrize(
    "wrap", [piped, WRAPPERS["search"], lambda svm: StackingClassifier([("b", GaussianNB())], svm)]
)
def test_margins_between_pairs_of_classes_are_no_scores(wrap):
    table = TABLE.assign(y=TABLE.b % 3)
    model = wrap(SVC(decision_function_shape="ovo")).fit(table[FEATURES], table.y)
    found = run(model, table).output
    assert found.scores is None and found.predicted.tolist() == model.predict(TEST[FEATURES]).tolist()


def test_predict_proba_must_give_probabilities():
    class Loud(ClassifierMixin, BaseEstimator):
        classes_ = np.array([0, 1])

        def predict(self, features): ...

        def predict_proba(self, features):
            return np.tile([-2.0, 3.0], (len(features), 1))

    with refused("from -2 to 3"):
        run(Loud(), features=FEATURES)


def test_xgboosts_raw_objective_gives_logits():
    model = pytest.importorskip("xgboost").XGBClassifier(
        n_estimators=2, objective="binary:logitraw", n_jobs=1
    )
    found = run(piped(model.fit(TRAIN[FEATURES], TRAIN.y)), features=FEATURES, positive=0).output
    assert found.scale == "logit"
    assert -found.scores == pytest.approx(model.predict(TEST[FEATURES], output_margin=True))


def test_what_a_search_chose():
    search = GridSearchCV(LogisticRegression(), {"C": np.array([1e-9, 10])}, cv=2)
    assert run(LogisticRegression()).parameters == {}
    assert run(search).parameters == run(piped(search)).parameters == {"C": 10}
    assert run(CalibratedClassifierCV(search, cv=2, ensemble=False)).parameters == {"C": 10}
    assert run(VotingClassifier([("line", search)])).parameters == {"line__C": 10}
    assert run(make_pipeline(StandardScaler(), search).fit(TRAIN[FEATURES], TRAIN.y)).parameters == {"C": 10}


def test_choices_are_plain_and_name_no_folder():
    grid = {"memory": [str(Path("cache").resolve())], "last": [LogisticRegression()], "last__C": [np.inf]}
    found = run(GridSearchCV(piped(GaussianNB()), grid, cv=2)).parameters
    assert json.loads(json.dumps(found)) == {
        "memory": "cache",
        "last": "LogisticRegression",
        "last__C": "inf",
    }


@pytest.mark.parametrize("saved", [False, True])
def test_one_feature_is_shuffled_among_the_evaluated_rows(saved):
    model = LogisticRegression().fit(TRAIN[FEATURES], TRAIN.y)
    found = run(model if saved else LogisticRegression(), TABLE.rename(columns={"b": "B"}))
    rows, donors = np.array([3, 0, 0, 70]), np.array([5, 9, 1, 2])
    mixed = TEST[FEATURES].iloc[rows].assign(b=TEST.b.iloc[donors].to_numpy())
    assert found.shuffled(["a", "B"], rows, donors)[1].scores == pytest.approx(
        model.predict_proba(mixed)[:, 1]
    )
    assert found.shuffled(["a"], rows, rows)[0].scores == pytest.approx(found.output.scores[rows])


def test_a_failure_while_shuffling_is_the_models():
    model = LogisticRegression().fit(TRAIN[FEATURES], TRAIN.y)
    found = run(model)
    del model.coef_
    with refused("model.estimator", "could not predict with its features shuffled"):
        found.shuffled(["a"], np.arange(3), np.arange(3))
