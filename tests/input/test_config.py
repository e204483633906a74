import numpy as np
import pytest

import reportgen
from reportgen import limits
from reportgen.config import load_config
from tests.support import results

from .helpers import CLEAN, TABLE, assert_clean, from_yaml, refused, write

SMALLEST = "dataset: {path: d.csv, target: y}\nmodel: {score: s}\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SMALLEST.replace("\n", "\r\n"),
        f"---\n{SMALLEST}---\n",
        SMALLEST.replace(": ", ":\xa0"),
        SMALLEST + "title:\nthresholds: 5e-1\n",
        "dataset: {path: d.csv, target: Y, missing: Drop}\nmodel: {score: s, scale: Probability}",
        "dataset: {path: d.csv, target: y}\nmodels:\n- &a {score: s, name: a}\n- {<<: *a, name: b}",
    ],
)
def test_a_config_as_people_type_it(text):
    write("d.csv", CLEAN)
    assert_clean(from_yaml(text))


@pytest.mark.parametrize(("label", "other"), [("no", "maybe"), ("010", "10"), ("null", "x"), ("1:30", "90")])
def test_a_label_means_what_was_typed(label, other):
    write("d.csv", f"y,s\n{label},0.9\n{other},0.1\n")
    assert from_yaml(SMALLEST.replace("y}", f"y, positive: {label}}}"))["positive"] == label


def test_parameters_are_typed_by_their_look():
    params = "{a: 5e-2, b: 010, c: no, d: None, e: '1', f: l2, g: {0: 2}}"
    config = load_config(write("c.yaml", SMALLEST.replace("score: s", f"estimator: svm, params: {params}")))
    assert config.model.params == {
        "a": 0.05,
        "b": 10,
        "c": False,
        "d": None,
        "e": "1",
        "f": "l2",
        "g": {0: 2},
    }


def test_paths_start_from_the_configs_folder():
    write("a/d.csv", CLEAN)
    assert_clean(reportgen.evaluate(write("a/c.yaml", SMALLEST)).to_dict())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("treshold: 0.5", "Did you mean 'thresholds'?"),
        ("features: [a]", "It belongs under dataset."),
        ("model: {score: t}", "already set on line 2"),
        ("thresholds: [30]", "30 is not a probability"),
        ("thresholds: [{minimize: expected_cost}]", "costs"),
        ("seed: 1.5", "This should be a whole number, not '1.5'."),
        ("gates: {metric: f1}", "This should be a list, such as [first, second], not a mapping."),
        ("gates: [{metric: recall, min: 80}]", "Write 80% as 0.8"),
        ("gates: [{metric: f1, min: 0.5, class: *}]", 'as in "*"'),
        ("title: CHOOSE", "Replace CHOOSE"),
        ('title: "C:\\Users"', "Windows path"),
        ("\ttitle: a", "not tabs"),
        ("--- {title: a}", "second config"),
        ("split: {test_size: 0.2}", "no model is fitted"),
    ],
)
def test_a_mistake_is_located_and_mended(line, words):
    with refused("c.yaml, line 3", words):
        from_yaml(SMALLEST + line)


def test_mistakes_come_together_and_once_each():
    with pytest.raises(reportgen.errors.ReportgenError) as caught:
        from_yaml("dataset:\n  targt: y\nmodel: {score: s, scale: logits}\nexamples: -1\n")
    places = [line.split(":")[0] for line in str(caught.value).splitlines()]
    assert places == [
        "c.yaml, line 2, dataset.targt",
        "c.yaml, line 3, model.scale",
        "c.yaml, line 4, examples",
    ]


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    "text",
    [ALIASES, "a: &a [*a]", "a: " + "[" * 600, "#" * (limits.CONFIG_BYTES + 1), f"thresholds: {[0.5] * 101}"],
    ids=["aliases", "cycle", "depth", "size", "thresholds"],
)
def test_a_config_past_a_limit(text):
    with refused("limit"):
        from_yaml(SMALLEST + text)


@pytest.mark.parametrize(
    ("rows", "config", "words"),
    [
        (200_000, {"dataset": {"target": "id"}}, "limit of 5,000 classes"),
        (100, {"dataset": {"target": "id"}}, "as an id does"),
        (100, {"dataset": {"target": "id"}, "model": {"prediction": "y"}}, "as an id does"),
        (100, {"dataset": {"target": "id"}, "model": {"estimator": "svm"}}, "as an id does"),
        (limits.SLICE_VALUES + 1, {"slices": "id"}, "limit"),
        (limits.SLICES + 1, {"slices": "id", "min_slice_rows": 1}, "limit"),
        (limits.FOLDS + 1, {"cross_validation": {"fold": "id"}}, "limit"),
    ],
)
def test_an_id_in_the_wrong_place(rows, config, words):
    with refused(words):
        results({"id": np.arange(rows), "y": np.arange(rows) % 2, "s": 0.5}, **config)


def test_counts_past_the_limit():
    with refused("limit"):
        results(TABLE.assign(n=limits.COUNTED_ROWS), dataset={"count": "n"})
