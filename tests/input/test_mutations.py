"""Whatever is done to a valid config or table, the run ends in a report or in a message."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen.errors import ReportgenError

from .helpers import write

HEADER = ["id", "y", "p", "s", "p_0", "p_1", "t_0", "t_1", "n", "c", "t", "u", "v"]
ROWS = [
    [
        f"r{n}",
        n % 2,
        n // 2 % 2,
        n / 20,
        1 - n / 20,
        n / 20,
        n % 3 % 2,
        n % 2,
        1 + n % 4,
        "abc"[n % 3],
        ["a", "b", "c"][n % 3 :],
        ["a", "b", "c"][n % 4 :],
        [1 - n / 20, n / 20],
    ]
    for n in range(14)
]
CONFIGS = [
    {"dataset": {"ignore": 2}, "model": {"scores": "v"}},
    {"dataset": {"target": "t"}, "model": {"prediction": "u"}},
    {"dataset": {"target": "c", "tags": "|", "missing": "drop"}, "model": {"prediction": "t"}},
    {
        "dataset": {"count": "n"},
        "model": {"score": "s"},
        "thresholds": [0.5, {"recall": 0.8}],
        "slices": ["c"],
    },
    {
        "dataset": {"missing": "drop", "id": "id"},
        "model": {"scores": "p_{class}", "path": "d.csv"},
        "examples": 2,
    },
    {"dataset": {"weight": "n", "group": "c"}, "model": {"prediction": "p", "confidence": "s"}},
    {"dataset": {"target": "t_{class}", "missing": "drop"}, "model": {"scores": "p_{class}"}},
    {"dataset": {"positive": 1}, "model": {"score": "s", "scale": "raw"}, "cross_validation": {"fold": "c"}},
    {
        "dataset": {},
        "model": {"prediction": "p"},
        "slices": [{"column": "n", "bins": [2]}],
        "min_slice_rows": 1,
    },
    {
        "dataset": {"features": ["s", "c"]},
        "model": {"estimator": "logistic_regression"},
        "split": {"test_size": 4},
    },
]
CELLS = [
    "",
    " ",
    "NA",
    "0",
    "1",
    "-1",
    "2",
    "0,5",
    "1.000",
    "1e400",
    "-inf",
    "1e-320",
    "True",
    "Total",
    "é",
    "y",
]
CELLS += ['"', "\n", ",", "\0", "50%", "9" * 40, None, True, 1e300, [1], {"a": 1}]
CELLS += [[], [None], [[1]], [0, 1], [{"label": 1, "score": 1}], {}, "a|b", "[1, 0]"]
VALUES = [*HEADER, *CELLS, 0, 0.5, 3, [], {}, ["y", "y"], "{class}", "*", "logit", "utf-16", "d.csv", "."]
KEYS = (
    "path target positive classes names count weight group id columns encoding sheet missing features".split()
)
KEYS += ["tags", "ignore"]
KEYS += (
    "prediction score scores confidence scale file params thresholds slices split column test fold".split()
)


def sections(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from sections(inner)


def mutated_config(random, path, changes):
    config = copy.deepcopy(random.choice(CONFIGS))
    config["dataset"] = {"path": path, "target": "y"} | config["dataset"]
    for _ in range(changes):
        section = random.choice(list(sections(config)))
        section[random.choice([*section, *section, random.choice(KEYS)])] = copy.deepcopy(
            random.choice(VALUES)
        )
    return write("c.yaml", json.dumps(config))


def mutated_table(random, changes):
    table = copy.deepcopy([HEADER, *ROWS])
    for _ in range(changes):
        row, column, cell = random.randrange(len(table)), random.randrange(len(HEADER)), random.choice(CELLS)
        change = random.choice(["cell", "cell", "cell", "column", "row", "copy", "cut"])
        if change == "copy":
            table.append(list(table[row]))
        elif change == "cut":
            del table[row + 1 :]
        elif change == "row":
            table[row] = [cell] * len(HEADER)
        for cells in {"cell": [table[row]], "column": table[1:]}.get(change, []):
            cells[column] = cell
    return table


def write_table(table, separator=","):
    header, *rows = table
    lines = ([f'"{cell}"' if isinstance(cell, list) else str(cell) for cell in row] for row in table)
    write("d.csv", "".join(separator.join(line) + "\n" for line in lines))
    records = [dict(zip(map(str, header), row)) for row in rows]
    write("d.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    write("d.json", json.dumps(records))


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("path", ["d.jsonl", "d.json"])
def test_the_configs_are_valid_before_they_are_changed(config, path):
    write_table([HEADER, *ROWS])
    assert reportgen.evaluate(config | {"dataset": {"path": path, "target": "y"} | config["dataset"]}).passed


@pytest.mark.usefixtures("one_thread")
@settings(max_examples=300)
@given(st.randoms(use_true_random=True), st.sampled_from(["d.csv", "d.jsonl", "d.json"]), st.integers(0, 3))
def test_every_run_ends_in_a_report_or_a_message(random, path, changes):
    write_table(mutated_table(random, changes), random.choice(",;\t"))
    with suppress(ReportgenError):
        reportgen.evaluate(mutated_config(random, path, random.choice([0, 0, 1, 2]))).to_dict()
