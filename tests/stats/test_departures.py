"""Whether scores mean the same in a part of the rows as in the rest."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit, softmax
from sklearn.isotonic import IsotonicRegression

from reportgen.stats.departures import Fault, departures, faulty_parts
from reportgen.stats.design import Design
from reportgen.stats.forecasts import forecast
from reportgen.stats.scales import Scale


@pytest.fixture
def random():
    return np.random.default_rng(0)


def binary(truth, scores, scale=Scale.PROBABILITY, **roles):
    answers = (scores > 0.5).astype(np.int8)
    return forecast(truth.astype(np.int8), answers, Design(len(truth), **roles), scores, scale=scale)


def happen(random, log_odds):
    return random.random(np.shape(log_odds)) < expit(log_odds)


def faults(promise, part):
    found = faulty_parts(promise, part.astype(int), int(part.max()) + 1, 0.007)
    return {number: departure.fault for number, departure in found.items()}


def test_recalibration_is_isotonic_regression(random):
    scores = random.integers(1, 40, 3000) / 40
    truth, weight = random.random(3000) < scores**2, random.lognormal(size=3000)
    oracle = IsotonicRegression().fit_transform(scores, truth, sample_weight=weight)
    assert binary(truth, scores, weight=weight).expected == pytest.approx(oracle)
    assert binary(truth, 1 - scores, weight=weight).expected == pytest.approx(oracle)


def test_the_fit_is_a_logistic_regression_on_each_side(random):
    z, part = random.normal(size=20_000), random.random(20_000) < 0.3
    truth = happen(random, np.where(part, 0.4 + 0.5 * z, z))
    promise = binary(truth, expit(z))
    x, fits = logit(promise.expected), []
    for side in (part & np.isfinite(x), ~part & np.isfinite(x)):
        y, ones, family = truth[side], np.ones(side.sum()), sm.families.Binomial()
        shifted = sm.GLM(y, ones, family, offset=x[side]).fit()
        tilted = sm.GLM(y, sm.add_constant(x[side]), family).fit()
        gain = family.deviance(y, expit(x[side])) - tilted.deviance
        fits.append((shifted.params[0], tilted.params[1], gain))
    found = departures(promise, part.astype(int), 2)[1]
    assert found.offset == pytest.approx(fits[0][0] - fits[1][0], rel=0.005)
    assert found.slope == pytest.approx(fits[0][1] / fits[1][1], rel=0.005)
    assert found.deviance == pytest.approx(fits[0][2] + fits[1][2], rel=0.005)
    assert (found.stated, found.observed) == pytest.approx((expit(z[part]).mean(), truth[part].mean()))
    assert found.expected == pytest.approx(found.stated, abs=0.015)


@pytest.mark.parametrize("scale", [Scale.PROBABILITY, Scale.RAW])
@pytest.mark.parametrize(
    ("shift", "slope", "fault"), [(1, 1, Fault.UNDERSTATED), (-1, 1, Fault.OVERSTATED), (0, 0, Fault.WEAKER)]
)
def test_only_the_faulty_part_is_blamed(random, scale, shift, slope, fault):
    z, part = 1.5 * random.normal(size=30_000), random.integers(3, size=30_000)
    truth = happen(random, np.where(part == 1, shift + slope * z, z))
    assert faults(binary(truth, expit(z), scale), part) == {1: fault}


def test_the_larger_side_is_blamed_where_the_smaller_is_as_stated(random):
    z, part = random.normal(size=20_000), random.random(20_000) < 0.8
    assert faults(binary(happen(random, z + part), expit(z)), part) == {1: Fault.UNDERSTATED}
    assert faults(binary(happen(random, z * ~part), expit(z)), part) == {1: Fault.WEAKER}


def test_a_bend_that_all_rows_share_and_a_trifle_are_no_faults(random):
    z = 2 * random.normal(size=400_000)
    part = np.digitize(z + 0.5 * random.normal(size=len(z)), [-3, -1, 0, 1, 3])
    bent = expit(np.where(z > 0, 3 * z, z / 3) + (z > 1))
    assert not faults(binary(happen(random, z), bent), part)
    trifle = binary(happen(random, z + 0.2 * (np.arange(len(z)) % 4 == 0)), expit(z))
    found = departures(trifle, np.arange(len(z)) % 4, 4)[0]
    assert found.p < 1e-20
    assert found.fault is None


def test_counts_are_repeated_rows(random):
    scores, part, count = (random.integers(1, top, 400) for top in (10, 4, 9))
    truth, rows = random.random(400) < scores / 10, np.repeat(np.arange(400), count)
    counted = departures(binary(truth, scores / 10, count=count), part - 1, 3)
    repeated = departures(binary(truth[rows], scores[rows] / 10), part[rows] - 1, 3)
    assert np.array([d[:-1] for d in counted]) == pytest.approx(np.array([d[:-1] for d in repeated]))


@pytest.mark.parametrize("setting", ["plain", "rare", "weights", "thinned", "groups"])
def test_p_values_hold_for_a_sound_model(random, setting):
    p_values = []
    for _ in range(40):
        z = 1.5 * random.normal(size=4000) - (6 if setting == "rare" else 2)
        part, roles = np.argsort(np.argsort(z + 3 * random.normal(size=4000))) // 200, {}
        truth = happen(random, z)
        if setting == "weights":
            roles["weight"] = random.lognormal(size=4000)
        if setting == "thinned":
            kept = truth | (random.random(4000) < 0.2)
            truth, z, part, roles["weight"] = truth[kept], z[kept], part[kept], np.where(truth[kept], 1, 5.0)
        if setting == "groups":
            roles["group"] = group = np.arange(4000) // 10
            truth, part = happen(random, z + 1.5 * random.normal(size=400)[group]), group % 20
        p_values += [found.p for found in departures(binary(truth, expit(z), **roles), part, 20)]
    assert np.mean(np.array(p_values) < 0.05) < 0.065
    assert min(p_values) > 0.02 / len(p_values)


@pytest.mark.parametrize("given", ["confidence", "raw scores", "labels"])
def test_several_classes(random, given):
    logits, part = 2 * random.normal(size=(4, 9000)), random.integers(3, size=9000)
    if given != "labels":
        logits[:, part == 0] /= 3  # harder rows, as their scores say
    answers, truth = logits.argmax(axis=0), (logits + random.gumbel(size=logits.shape)).argmax(axis=0)
    output = {
        "confidence": {"confidence": softmax(logits, axis=0).max(axis=0)},
        "raw scores": {"scores": logits, "scale": Scale.RAW},
        "labels": {},
    }[given]
    assert not faults(forecast(truth, answers, Design(9000), **output), part)
    truth[part == 2] = random.permutation(truth[part == 2])
    assert faults(forecast(truth, answers, Design(9000), **output), part) == {2: Fault.MISTAKES}


@pytest.mark.parametrize("with_scores", [True, False])
def test_several_labels(random, with_scores):
    z, part = 2 * random.normal(size=(5, 3000)) - 1, random.integers(3, size=3000)
    truth, scores = happen(random, z), expit(z) if with_scores else None
    assert not faults(forecast(truth, z > 0, Design(3000), scores), part)
    truth[:2, part == 1] = ~truth[:2, part == 1]
    assert faults(forecast(truth, z > 0, Design(3000), scores), part) == {1: Fault.MISTAKES}


@pytest.mark.parametrize("cut", [-2.2, 0])
def test_with_labels_only_a_riskier_part_is_no_fault(random, cut):
    part = random.random(40_000) < 0.2
    z = random.normal(size=40_000) - 3 + 2 * part
    answers = (z > cut).astype(np.int8)
    truth = happen(random, z).astype(np.int8)
    assert not faults(forecast(truth, answers, Design(40_000)), part)
    assert not faults(forecast(truth, answers, Design(40_000), answers.astype(float)), part)


def test_with_labels_only_a_part_that_is_never_flagged_is_a_fault(random):
    truth, part = random.random(5000) < 0.3, random.random(5000) < 0.2
    answers = (truth ^ (random.random(5000) < 0.1)) & ~part
    assert faults(forecast(truth.astype(np.int8), answers, Design(5000)), part) == {1: Fault.MISTAKES}


@pytest.mark.parametrize("roles", [{}, {"weight": np.arange(1.0, 9), "group": np.arange(8) // 2}])
@pytest.mark.parametrize("truth", [[0] * 8, [0] * 4 + [1] * 4, [1, 0] * 4])
@pytest.mark.parametrize("scores", [np.full(8, 0.5), np.linspace(0, 1, 8)])
def test_rows_that_say_nothing(truth, scores, roles):
    for found in departures(binary(np.array(truth), scores, **roles), np.arange(8) // 3, 4):
        assert found.p > 0.1
        assert found.fault is None
