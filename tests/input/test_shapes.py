"""One table, in every shape that is read, gives the same results."""

import json
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet
from sklearn.metrics import log_loss

import reportgen

from .helpers import confusion, from_file, from_text, metric, refused, write

CLASSES = ["fox", "cat", "dog"]  # in no order of their own, so that pairing by a guess would show
ROWS = 60
_random = np.random.default_rng(0)
P = _random.multinomial(61, [1 / 3] * 3, ROWS) / 64 + 1 / 64  # exact in binary, so that no format rounds
FLAT = pd.DataFrame(
    {
        "y": _random.choice(CLASSES, ROWS),
        "site": _random.choice(["north", "south"], ROWS),
        "patient": _random.integers(0, 30, ROWS),
        **{f"p_{label}": P[:, index] for index, label in enumerate(CLASSES)},
    }
)
REST = FLAT[["y", "site", "patient"]]
ARRAYS = {name: np.array(REST[name].tolist()) for name in REST}
RANKED = [[{"label": CLASSES[k], "score": row[k]} for k in np.argsort(-np.array(row))] for row in P.tolist()]
# By what each cell of `p` holds.
TABLES = {
    "vectors": REST.assign(p=P.tolist()),
    "ranked": REST.assign(p=RANKED),
    "records": REST.assign(p=[dict(zip(CLASSES, row)) for row in P.tolist()]),
}


def arrow(table):
    return pa.Table.from_pandas(table, preserve_index=False)


def as_stream(table, name):
    with pa.ipc.new_stream(name, arrow(table).schema) as stream:
        stream.write_table(arrow(table), 7)


def compressed(codec):
    def save(table, name):
        with pa.output_stream(name, codec) as stream:
            stream.write(table.to_csv().encode())

    return save


def as_parts(table, name):
    for start in (0, 1, 30):
        write(f"{name}/{start:02}.json", lines(table[start : {0: 1, 1: 30, 30: ROWS}[start]]))


def lines(table):
    return table.to_json(orient="records", lines=True)


NESTING_FILES = {
    "d.parquet": lambda table, name: table.to_parquet(name, row_group_size=7),
    "d.feather": lambda table, name: table.to_feather(name),
    "d.arrow": as_stream,
    "d.jsonl": lambda table, name: write(name, lines(table)),
    "array.json": lambda table, name: table.to_json(name, orient="records", indent=2),
    "array.json.gz": lambda table, name: table.to_json(name, orient="records"),
    "by_index.json": lambda table, name: table.to_json(name),
    "by_column.json": lambda table, name: write(name, json.dumps({"model": "m", **table.to_dict("list")})),
    "parts": as_parts,
}
FLAT_FILES = {
    **dict.fromkeys(["d.csv", "d.csv.gz", "d.csv.bz2", "d.csv.xz", "d.csv.zip"], pd.DataFrame.to_csv),
    **{
        f"d.csv.{end}": compressed(codec)
        for end, codec in [("zst", "zstd"), ("lz4", "lz4"), ("br", "brotli")]
    },
    "d.xlsx": lambda table, name: table.to_excel(name),
    "d.npz": lambda table, name: np.savez(name, **{key: np.array(table[key].tolist()) for key in table}),
}
FRAMES = {
    "pandas": lambda table: table,
    "polars": lambda table: pl.from_arrow(arrow(table)),
    "lazy polars": lambda table: pl.from_arrow(arrow(table)).lazy(),
    "arrow": arrow,
    "arrow batch": lambda table: arrow(table).to_batches()[0],
    "lists": lambda table: table.to_dict("list"),
    "series": lambda table: dict(table.items()),
    "polars series": lambda table: pl.from_arrow(arrow(table)).to_dict(),
}
KEYS = {"slices": "site"}


def measured(source, scores):
    dataset = {"target": "y", "classes": CLASSES, "group": "patient"}
    if isinstance(source, str):
        dataset, source = dataset | {"path": source}, None
    return comparable(reportgen.evaluate({"dataset": dataset, "model": {"scores": scores}, **KEYS}, source))


def comparable(report):
    results = report.to_dict()
    return {key: results[key] for key in ("rows", "classes", "class_counts", "models", "findings")}


@pytest.fixture(scope="module")
def expected():
    found = measured(FLAT, "p_{class}")
    order = np.argsort(CLASSES)
    assert metric(found, "log_loss") == pytest.approx(log_loss(FLAT.y, P[:, order]))
    return found


@pytest.mark.parametrize("name", FLAT_FILES | NESTING_FILES)
def test_a_file_with_a_column_for_each_class(name, expected):
    (FLAT_FILES | NESTING_FILES)[name](FLAT, name)
    assert measured(name, "p_{class}") == expected


@pytest.mark.parametrize("cells", TABLES)
@pytest.mark.parametrize("name", NESTING_FILES)
def test_a_file_with_all_scores_in_one_column(name, cells, expected):
    NESTING_FILES[name](TABLES[cells], name)
    assert measured(name, "p") == expected


@pytest.mark.parametrize("cells", [*TABLES, "flat"])
@pytest.mark.parametrize("kind", FRAMES)
def test_a_table_in_memory(kind, cells, expected):
    table, scores = (FLAT, "p_{class}") if cells == "flat" else (TABLES[cells], "p")
    assert measured(FRAMES[kind](table), scores) == expected


@pytest.mark.parametrize("cells", [P.tolist(), list(P), RANKED], ids=["lists", "numpy", "ranked"])
def test_lists_printed_into_a_csv(cells, expected):
    REST.assign(p=cells).to_csv("d.csv")
    assert measured("d.csv", "p") == expected


def test_a_matrix_and_a_map(expected):
    np.savez_compressed("d.npz", **ARRAYS, p=np.asfortranarray(P), names=CLASSES, notes=np.array([{}]))
    assert measured("d.npz", "p") == measured(ARRAYS | {"p": P}, "p") == expected
    maps = pa.array([list(zip(CLASSES, row)) for row in P], pa.map_(pa.string(), pa.float64()))
    parquet.write_table(arrow(REST).append_column("p", maps), "d.parquet")
    assert measured("d.parquet", "p") == expected


@pytest.mark.parametrize(
    "scores", [P, P.tolist(), list(P), pd.DataFrame(P), pd.DataFrame(P, columns=CLASSES)]
)
def test_bare_arrays(scores, expected):
    data, dataset = REST.drop(columns="y"), {"group": "patient"}
    report = reportgen.from_predictions(FLAT.y, scores, classes=CLASSES, data=data, dataset=dataset, **KEYS)
    assert comparable(report) == expected


def test_a_reference_folds_and_a_models_own_file_may_hold_vectors():
    table = pd.DataFrame(
        {"y": [0, 1, 0, 1], "p": [[0.9, 0.1], [0.2, 0.8]] * 2, "id": range(4), "k": list("aabb")}
    )
    table.to_parquet("d.parquet")
    table.assign(p=table.p.str[::-1]).to_json("r.jsonl", orient="records", lines=True)
    config = {"reference": "r.jsonl", "cross_validation": {"path": "d.parquet", "fold": "k"}}
    (model,) = from_file("d.parquet", {"scores": "p"}, {"positive": 0}, **config)["models"]
    assert model["cross_validation"]["metrics"]["accuracy"]["values"] == [1, 1]
    joined = from_file("d.parquet", {"scores": "p", "path": "r.jsonl"}, {"id": "id"}, reference="d.parquet")
    assert metric(joined, "accuracy") == 0


def test_only_the_columns_that_are_used_are_computed_or_converted():
    table = pl.LazyFrame({"y": [1, 0], "s": [0.9, 0.1], "text": ["a", "b"]})
    config = {"dataset": {"target": "y"}, "model": {"score": "s"}}
    for data in (table.with_columns(pl.col("text").cast(pl.Int8)), {"y": [1, 0], "s": [1, 0], "m": object()}):
        assert metric(reportgen.evaluate(config, data).to_dict(), "accuracy") == 1


def test_a_lazy_querys_rows_stay_together_in_whatever_order_they_come():
    table = pl.from_arrow(arrow(TABLES["vectors"])).lazy().sort(pl.int_range(pl.len()).shuffle())
    assert confusion(measured(table, "p")) == confusion(measured(FLAT, "p_{class}"))


ANSWERS = [
    {"y": "a", "out": {"best": {"label": "a"}, "choices": [{"text": "a"}, {"text": "b"}], "cost": 1}},
    {"y": "b", "out": {"best": {"label": "c"}, "choices": [{"text": "c"}], "cost": 2}},
    {"y": "c", "out": None},
]


@pytest.mark.parametrize("field", ["out.best.label", "OUT.choices.0.text"])
@pytest.mark.parametrize("name", ["d.jsonl", "array.json", "d.parquet", "mixed.jsonl"])
def test_nested_fields_go_by_dotted_names(name, field):
    if name == "mixed.jsonl":
        write(name, "\n".join(map(json.dumps, [*ANSWERS[:2], {"y": "c", "out": "timed out"}])))
    else:
        NESTING_FILES[name](pd.DataFrame(ANSWERS), name)
    found = from_file(name, {"prediction": field}, {"missing": "drop"})
    assert (found["rows"], found["dropped"], metric(found, "accuracy")) == (2, 1, 0.5)
    with refused("Did you mean 'out.best.label'?"):
        from_file(name, {"prediction": "out.best.lable"})


def ranked(**scores):
    return [{"label": label, "score": score} for label, score in scores.items()]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([[0.5, 0.5], [0.2, 0.3, 0.5]], "line 2, column 'p': the number of scores is 3, but 2"),
        ([[0.5, 0.5], [0.2, 0.3]], "line 2: the columns 'p[0]', 'p[1]' sum to 0.5"),
        ([[0.5, 0.5], None], "line 2, column 'p[0]': the prediction is missing"),
        ([[0.5, 0.5], [0.5, "high"]], "'high' is not a number"),
        ([0.5, 0.5], "line 1, column 'p': '0.5' is no list of scores"),
        ([[], []], "holds no scores"),
        ([ranked(a=1), ranked(b=1)], "p.0.label"),
        ([ranked(a=1, b=0), ranked(a=0.5) * 2], "line 2, column 'p': these are not the labels"),
        ([[{"name": "a"}]] * 2, "neither numbers nor records"),
    ],
)
def test_faulty_lists_of_scores(cells, words):
    with refused("d.jsonl", words):
        from_text(lines(pd.DataFrame({"y": [0, 1], "p": cells})), {"scores": "p"}, name="d.jsonl")


def test_the_order_of_a_vector_comes_from_the_config():
    name = write("d.jsonl", lines(TABLES["vectors"]))
    with refused("share none", "dataset.classes"):
        from_file(name, {"scores": "p"})
    with refused("each cell has 3 values, but dataset.classes lists 2"):
        from_file(name, {"scores": "p"}, {"classes": CLASSES[:2]})
    mapped = from_file(
        name, {"scores": "p", "labels": dict(enumerate(CLASSES))}, {"classes": sorted(CLASSES)}
    )
    assert metric(mapped, "log_loss") == pytest.approx(metric(measured(FLAT, "p_{class}"), "log_loss"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[\n{"y": 1, "s": 0.5},\n\n{"y": 0,\n"s": 7}]', "line 4, column 's'"),
        ('[{"y": 1, "s": 0.5}\n{"y": 0, "s": 0.5}]', "no comma"),
        ('[{"y": 1, "s": 0.5},\n{"y": 0, "s"', "line 2"),
        ('[{"y": 1, "s": 0.5}]\n[{"y": 0, "s": 0.5}]', "more follows"),
        ("[[1, 0.5]]", "not an object"),
        ("[]", "empty"),
        ('{"y": [1, 0], "s": [0.5]}', "'y' has a length of 2, but 's' of 1"),
    ],
)
def test_faulty_json_files(text, words):
    with refused("d.json", words):
        from_text(text, name="d.json")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_whose_objects_differ_in_order_and_nest_their_like(indent):
    rows = [{"y": n % 2, "s": n % 2, "more": [{"y": 0}, {"y": 1}], "text": '},{"y": 0'} for n in range(1200)]
    for records in (
        rows,
        [{"y": row["y"], "s": row["s"]} for row in rows[:-2]] + [{"s": 0, "y": 0}, rows[1]],
    ):
        found = from_text(json.dumps(records, indent=indent), name="d.json")
        assert confusion(found) == [[600, 0], [0, 600]]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def test_an_npz_file_is_never_unpickled_and_its_faults_are_named():
    np.savez("d.npz", y=[0, 1], s=np.array([Trap(), Trap()]), short=[0.5])
    with refused("d.npz", "'s' holds Python objects"):
        from_file("d.npz")
    with refused("d.npz", "'short' of 1"):
        from_file("d.npz", {"score": "short"})
    with zipfile.ZipFile("d.npz", "w") as archive:
        archive.writestr("y.npy", "not an array")
    with refused("d.npz", "cannot be read"):
        from_file("d.npz")
