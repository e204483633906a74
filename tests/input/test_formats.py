import gzip
import json
import os
import pickle
import subprocess
import sys
import uuid
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import reportgen
from tests.support import results

from .helpers import CLEAN, TABLE, assert_clean, confusion, from_file, from_text, refused, slice_rows, write

WRITERS = {
    "d.csv.gz": lambda table, name: table.to_csv(name),
    "d.csv.bz2": lambda table, name: table.to_csv(name),
    "d.csv.xz": lambda table, name: table.to_csv(name),
    "d.csv.zip": lambda table, name: table.to_csv(name),
    "d.TSV": lambda table, name: table.to_csv(name, sep="\t", index=False),
    "d.parquet": lambda table, name: table.to_parquet(name, row_group_size=2),
    "d.parquet.gzip": lambda table, name: table.to_parquet(name, compression="gzip"),
    "d.jsonl": lambda table, name: table.to_json(name, orient="records", lines=True),
    "d.jsonl.gz": lambda table, name: table.to_json(name, orient="records", lines=True),
    "d.json": lambda table, name: table.to_json(name, orient="records"),
    "d.feather": lambda table, name: table.to_feather(name),
    "d.xlsx": lambda table, name: table.to_excel(name),
}
RECORDS = TABLE.to_dict("records")
CELLS = [["y", "s"], *TABLE.to_numpy().tolist()]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("d.xlsx")
    return "d.xlsx"


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_with_an_empty_row(name):
    WRITERS[name](TABLE.assign(c=list("ababa")).reindex([0, 1, 9, 2, 3, 4]), name)
    found = from_file(name, slices="c", min_slice_rows=1)
    assert_clean(found)
    assert slice_rows(found) == {"a": 3, "b": 2}


@pytest.mark.parametrize(
    "name", ["d.parquet", "d.xlsx", "d.jsonl", "d.npz", "d.arrow", "d.zip", "d.csv.xz", "d.csv.zst"]
)
def test_a_file_that_is_not_what_its_name_says(name):
    with refused(name):
        from_text(CLEAN, name=name)


def test_loading_imports_neither_pandas_nor_scikit_learn():
    table = TABLE.assign(id=[f"é {n}" for n in range(5)]).reindex([0, 1, 9, 2, 3, 4])
    for name, writer in WRITERS.items():
        writer(table, name)
    script = f"""
import sys, reportgen
for name in {list(WRITERS)}:
    dataset = dict(path=name, target="y", id="id", group="id")
    reportgen.evaluate(dict(dataset=dataset, model=dict(score="s", path=name)))
assert not {{"pandas", "sklearn"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_json_values_may_change_type():
    text = lines({"y": "1", "s": "0.9"}, {}, *RECORDS[1:]) + "\n"
    assert_clean(from_text(text, name="d.jsonl"))


def test_a_json_key_may_first_appear_late():
    text = lines(*RECORDS * 300, {"y": 1, "s": 1, "c": "late"})
    found = from_text(text, name="d.jsonl", slices="c", min_slice_rows=1)
    assert slice_rows(found) == {"late": 1, "(missing)": 1500}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1\n", "line 1"),
        (lines(*RECORDS) + '\n{"y": 1, "s": 2}', "line 7, column 's'"),
        (lines(*RECORDS) + '{"y": 1, "s"', "line 6"),
        ('{"y": 1, "s": 0.1, "s": 0.9}', "repeated"),
        (lines({"y": ["a"], "s": 0.5}, {"y": ["b"], "s": 0.5}), "lists"),
    ],
)
def test_faulty_json(text, words):
    with refused("d.jsonl", words):
        from_text(text, name="d.jsonl")


def test_the_sheet_and_the_table_in_it_are_found():
    rows = [[], [None, "Scores"], [], *([None, *row] for row in CELLS), [None, "0", "high"]]
    assert_clean(from_file(workbook(notes=[["Read me"]], scores=rows[:-1])))
    with refused("d.xlsx, sheet 'scores', row 10, column 's': 'high'"):
        from_file(workbook(scores=rows))


def test_two_likely_sheets_need_a_choice():
    name = workbook(train=CELLS[:3], Test=CELLS)
    with refused("'train', 'Test'", "dataset.sheet"):
        from_file(name)
    assert_clean(from_file(name, dataset={"sheet": "test"}))
    with refused("Did you mean 'Test'?"):
        from_file(name, dataset={"sheet": "tests"})


def test_what_a_sheet_hides():
    with refused("row 7", "totals row"):
        from_file(workbook(a=[*CELLS, ["Total", 2.85]]))
    with refused("90% holds 0.9"):
        from_file(workbook(a=CELLS), {"score": "s", "scale": "percent"})
    with refused("row 2", "thousands"):
        from_file(
            workbook(a=[["y", "s", "w"], [1, "0,9", "1.234"], [0, "0,1", "12"]]), dataset={"weight": "w"}
        )


@pytest.mark.parametrize(("score", "number"), [("0,9", 950), ("0,9", 950.5), (0.9, 950)])
def test_real_numbers_in_a_sheet_do_not_vouch_for_a_typed_point(score, number):
    rows = [["y", "s", "w"], [1, score, "2.670"], [0, score, number]]
    with refused("row 2", "thousands"):
        from_file(workbook(a=rows), dataset={"weight": "w"})
    rows = [["y", "s", "w"], [1, score, 2.671], [0, score, "950"]]
    assert confusion(from_file(workbook(a=rows), dataset={"weight": "w"})) == [[0, 950], [0, 2.671]]


def test_a_hidden_sheet_is_read_only_by_name():
    book = openpyxl.load_workbook(workbook(new=[["y", "t"], [1, 0.5]], old=CELLS))
    book["old"].sheet_state = "hidden"
    book.save("d.xlsx")
    with refused("sheet 'new' has no column 's'"):
        from_file("d.xlsx")
    assert_clean(from_file("d.xlsx", dataset={"sheet": "old"}))


def test_a_merged_cell_gives_its_value_to_each_row():
    TABLE.assign(c=list("aaabb"), n=range(5)).set_index(["c", "n"]).to_excel("d.xlsx", startrow=1)
    book = openpyxl.load_workbook("d.xlsx")
    book.active["A1"] = "A title"
    book.active.merge_cells("A1:D1")
    book.save("d.xlsx")
    found = from_file("d.xlsx", slices="c", min_slice_rows=1)
    assert_clean(found)
    assert slice_rows(found) == {"a": 3, "b": 2}


def test_a_header_may_be_merged_over_two_rows():
    book = openpyxl.load_workbook(workbook(a=[CELLS[0], [], *CELLS[1:]]))
    book["a"].merge_cells("A1:A2")
    book["a"].merge_cells("B1:B2")
    book.save("d.xlsx")
    assert_clean(from_file("d.xlsx"))


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("d.arff", "@relation r\n@attribute y {0,1}\n@data\n1\n", "kind .arff"),
        ("d.csv", "% A comment\n\n@RELATION r\n", "ARFF"),
        ("d.rda", gzip.compress(b"RDX3\nX\n"), "kind .rda"),
        ("d.csv", TABLE.to_parquet(), "Parquet under another name"),
        ("000000_0", TABLE.to_parquet(), "ending .parquet"),
        ("d.jsonl", gzip.compress(b"{}"), "ending .gz"),
        ("d.txt", pickle.dumps(RECORDS), "a pickle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_named_with_what_would_be(name, content, kind):
    with refused(name, kind, "not a table", "CSV, TSV, Parquet"):
        from_text(content, name=name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_being_opened():
    os.mkfifo("d.csv")
    with refused("a pipe", "not a table"):
        from_file("d.csv")


def test_an_archive_holds_one_table():
    with zipfile.ZipFile("d.zip", "w") as archive:
        archive.writestr("out/a.csv", CLEAN)
        archive.writestr("__MACOSX/out/._a.csv", "x")
    assert_clean(from_file("d.zip"))
    with zipfile.ZipFile("d.zip", "a") as archive:
        archive.writestr("b.csv", CLEAN)
    with refused("several files ('out/a.csv', 'b.csv')"):
        from_file("d.zip")


LATE = 253_402_300_799  # the last second of the year 9999
TYPED = [
    *(
        pa.array([Decimal("1.5"), Decimal("2")], kind(5, 2))
        for kind in (pa.decimal32, pa.decimal64, pa.decimal256)
    ),
    *(pa.array([LATE, LATE + 10**6], pa.timestamp("s", zone)) for zone in (None, "UTC", "Asia/Tokyo")),
    pa.array([-(10**6), 10**7], pa.date32()),
    pa.array([1, 2**62], pa.duration("s")),
    pa.array([1000, 2000], pa.time64("ns")),
    pa.array([b"a", b"\xff"], pa.binary_view()),
    pa.array(["a", "b"], pa.string_view()),
    pa.array([(1, 1, 1), (2, 2, 2)], pa.month_day_nano_interval()),
    pa.RunEndEncodedArray.from_arrays([1, 2], ["a", "b"]),
]


@pytest.mark.parametrize("pair", TYPED, ids=lambda pair: str(pair.type))
def test_any_type_may_be_a_label_a_slice_or_a_group(pair):
    cells = pa.chunked_array([pair] * 3)
    table = pa.table({"y": [1, 0] * 3, "s": [0.5] * 6, "c": cells})
    config = {"dataset": {"target": "y", "group": "c"}, "model": {"score": "s"}, "min_slice_rows": 1}
    assert list(slice_rows(reportgen.evaluate(config | {"slices": "c"}, table).to_dict()).values()) == [3, 3]
    with refused("which class is the positive one"):
        reportgen.evaluate(config | {"dataset": {"target": "c"}}, table)


@pytest.mark.parametrize("spark", [False, True])
def test_a_vector_of_probabilities_in_parquet(spark):
    def save(size):
        cells = [[1 - s, s] for s in TABLE.s]
        if spark:
            fields = [("type", pa.int8()), ("size", pa.int32()), ("indices", pa.list_(pa.int32()))]
            kind = pa.struct([*fields, ("values", pa.list_(pa.float64()))])
            cells = pa.array([{"type": 1, "size": size, "values": cell} for cell in cells], kind)
        parquet.write_table(pa.table({"y": TABLE.y, "probability": cells}), "d.parquet")
        return "d.parquet"

    assert_clean(from_file(save(None), {"scores": "probability_{class}"}))
    with refused("probability_1"):
        from_file(save(None), {"score": "probability"})
    if spark:
        with refused("sparse"):
            from_file(save(9), {"score": "probability_1"})


def test_a_missing_file_suggests_its_neighbour():
    write("scores.csv", CLEAN)
    with refused("dataset.path", "Did you mean 'scores.csv'?"):
        from_file("score.csv")


@pytest.mark.parametrize(
    "kind",
    ["Int64", "bool", "boolean", "category", "float16", "float32", "string", "uint8[pyarrow]", "Sparse"],
)
def test_a_frames_labels_of_any_type(kind):
    assert_clean(results(TABLE.astype({"y": kind})))


@pytest.mark.parametrize("kind", ["float32", "Float64", "string", "category", "object", ">f8"])
def test_a_frames_scores_of_any_type(kind):
    assert_clean(results(TABLE.astype({"s": kind})))


@pytest.mark.parametrize(
    "columns",
    [
        {"y": [1, "0", 1.0, np.int8(0), " 1"], "s": ["0.9", 0.2, Decimal("0.4"), 0.6, 0.75]},
        {"y": [b"1", b"0", b"1", b"0", b"1"], "s": [Decimal(str(s)) for s in TABLE.s]},
        {"y": pd.Categorical(TABLE.y, categories=[2, 1, 0])},
    ],
)
def test_a_frames_objects(columns):
    assert_clean(results(TABLE.assign(**columns)))


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (pd.cut([1, 1, 1, 5, 5], [0, 2, 9]), "(0, 2]"),
        (pd.PeriodIndex(["2027-01"] * 3 + ["2027-02"] * 2, freq="M"), "2027-01"),
        ([uuid.UUID(int=n) for n in (0, 0, 0, 1, 1)], str(uuid.UUID(int=0))),
    ],
)
def test_slices_of_a_frame_have_their_printed_names(cells, first):
    found = results(TABLE.assign(c=cells), slices="c", min_slice_rows=1, dataset={"group": "c"})
    assert slice_rows(found)[first] == 3


def test_a_frames_names_need_not_be_text():
    assert_clean(results({"y": TABLE.y, 1: TABLE.s, 0: 1 - TABLE.s}, {"scores": "{class}"}))
    levels = {("y", ""): TABLE.y, ("p", 1): TABLE.s, ("p", 0): 1 - TABLE.s}
    assert_clean(results(levels, {"scores": "p_{class}"}))


def test_an_index_is_a_column_and_locates_errors():
    table = TABLE.assign(site=list("aabbb")).set_index(["site", "y"])
    assert_clean(results(table))
    with refused("data, index ('b', 0), column 's': the prediction is missing"):
        results(table.assign(s=pd.array([1, 1, 1, None, 1], "Float32")))


def test_float32_scores_meet_the_threshold_at_their_own_precision():
    table = {"y": [1, 0], "s": np.array([0.7, 0.1], np.float32)}
    assert confusion(results(table, thresholds=0.7)) == [[1, 0], [0, 1]]


def test_other_tables_and_things_that_are_none():
    config = {"dataset": {"target": "y"}, "model": {"score": "s"}}
    assert_clean(reportgen.evaluate(config, pa.table(TABLE)).to_dict())
    with refused("DataFrame", "ndarray"):
        reportgen.evaluate(config, TABLE.to_numpy())
