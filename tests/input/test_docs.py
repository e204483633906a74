"""docs/config.md, docs/input.md and docs/models.md say what the program does."""

import json
import re

import jsonschema
import numpy as np
import pytest
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score, train_test_split

from reportgen import limits
from reportgen.config import load_config
from tests.support import CONFIGS, ROOT, command

from .helpers import confusion, from_yaml, metric, write

CONFIG, INPUT, MODELS = (
    (ROOT / "docs" / name).read_text("utf-8") for name in ("config.md", "input.md", "models.md")
)
SECTIONS = {"dataset": "Dataset", "model": "Model", "split": "Split", "cross_validation": "CrossValidation"}
SECTIONS |= {"thresholds": "Rule", "costs": "Costs", "slices": "Slice", "gates": "Gate", "card": "Card"}
SECTIONS |= {"time": "Time", "reference": "Reference", "A cost by amount": "Amount"}
SECTIONS |= {"fairness": "Fairness", "examples": "Examples", "accept": "Accept"}


def sections(page):
    parts = re.split(r"^#+ `?(.+?)`?\n", page, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


RECIPES = {title: text for title, text in sections(INPUT).items() if blocks(text, "csv")}


@pytest.fixture(scope="module")
def schema():
    return json.loads(command("schema", cwd=ROOT).stdout)


def test_the_reference_has_every_key_with_its_default(schema):
    assert set(schema["$defs"]) == set(SECTIONS.values())
    described = {"Top level": schema} | {title: schema["$defs"][name] for title, name in SECTIONS.items()}
    for title, section in described.items():
        rows = dict(re.findall(r"^\| `(\w+)` \| ?`?(.*?)`? ?\|", sections(CONFIG)[title], re.M))
        assert list(rows) == list(section["properties"])
        for key, entry in section["properties"].items():
            assert (rows[key] == "required") == (key in section.get("required", ()))
            if entry.get("default") not in (None, [], {}):
                assert yaml.safe_load(rows[key]) == entry["default"]


def test_every_example_fits_the_schema_and_loads(schema):
    validator = jsonschema.Draft202012Validator(schema)
    for text in [
        *blocks(CONFIG + INPUT + MODELS + (ROOT / "docs" / "over-time.md").read_text("utf-8"), "yaml"),
        *(path.read_text("utf-8") for path in CONFIGS.glob("*.yaml")),
    ]:
        validator.validate(json.loads(json.dumps(yaml.safe_load(text), default=str)))
        load_config(write("c.yaml", text))
    assert not validator.is_valid({"dataset": {"target": "y"}, "treshold": 0.5})


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_recipes_read_the_same_four_predictions(recipe):
    (table,), (config,) = blocks(recipe, "csv"), blocks(recipe, "yaml")
    write(yaml.safe_load(config)["dataset"]["path"].replace("*", "00000"), table)
    found = from_yaml(config)
    assert confusion(found) == [[1, 1], [0, 2]]
    assert metric(found, "brier") == pytest.approx((0.1**2 + 0.2**2 + 0.3**2 + 0.6**2) / 4, abs=1e-4)


def test_the_pima_config_fits_as_scikit_learn_does():
    table = np.random.default_rng(0).integers(0, 50, (200, 9))
    table[:, 8] = table[:, 5] + table[:, 1] > 55
    np.savetxt("pima-indians-diabetes.csv", table, "%d", ",")
    found = from_yaml(*blocks(sections(MODELS)["The Pima model"], "yaml"))
    features, labels, model = table[:, [0, 4, 5, 7]], table[:, 8], LogisticRegression(solver="liblinear")
    train, test, learnt, truth = train_test_split(features, labels, random_state=0)
    assert metric(found, "log_loss") == pytest.approx(
        log_loss(truth, model.fit(train, learnt).predict_proba(test))
    )
    expected = cross_val_score(model, features, labels, cv=10, scoring="roc_auc")
    assert found["models"][0]["cross_validation"]["metrics"]["roc_auc"]["values"] == pytest.approx(expected)


def test_the_limits_are_those_in_force():
    stated = re.findall(r"\| ([\d,]+) \|", sections(INPUT)["Limits"])
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
