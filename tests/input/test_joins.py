from random import Random

import pyarrow as pa
import pytest

from reportgen.sources.sampling import read_groups
from reportgen.sources.tables.column import Column
from reportgen.sources.tables.joins import rows_by_id

from .helpers import TABLE, assert_clean, from_file, from_text, refused, write

LABELS = "id,y\n1,1\n2,0\n3,1\n4,0\n5,1\n"
JOINED = {"score": "s", "path": "p.csv"}


@pytest.mark.parametrize("model", [{"score": "s"}, {"scores": "{class}"}])
@pytest.mark.parametrize("kind", [int, float, str])
def test_rows_line_up_by_id_whatever_its_type(kind, model):
    own = TABLE.assign(ID=list(map(kind, range(1, 6))), **{"1": TABLE.s, "0": 1 - TABLE.s})
    own.drop(columns="y").iloc[[3, 0, 4, 2, 1]].to_parquet("p.parquet")
    assert_clean(from_text(LABELS, model | {"path": "p.parquet"}, {"id": "id"}))


def test_long_ids_stay_apart():
    ids = [2**63 + n for n in range(5)]
    TABLE.assign(id=ids)[["id", "y"]].to_parquet("d.parquet")
    TABLE.assign(id=ids)[::-1].to_csv("p.csv")
    assert_clean(from_file("d.parquet", JOINED, {"id": "id"}))


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        ("1 2 3 4", "d.csv, line 6, column 'id': p.csv has no row for the id '5'"),
        ("1 2 3 4 5 6 7", "p.csv, line 7, column 'id': d.csv has no row for 2 ids ('6', '7')"),
        ("1 2 3 4 005", "no row for the id '5'"),
        ("1 2 3 4 5 2", "p.csv, line 7, column 'id': there is more than one row for the id '2'"),
        ("1 2 3 4 5 ", "p.csv, line 7, column 'id': the id is missing"),
    ],
)
def test_ids_that_do_not_pair_off(ids, words):
    write("p.csv", "id,s\n" + "".join(f"{key},0.5\n" for key in ids.split(" ")))
    with refused(words):
        from_text(LABELS, JOINED, {"id": "id"})


def test_a_gap_is_located_in_the_models_own_file():
    write("p.csv", "id,s\n6,\n5,0.75\n4,0.6\n3,0.4\n2,0.2\n1,0.9\n")
    with refused("p.csv, line 2, column 's'"):
        from_text(LABELS + "6,1\n", JOINED, {"id": "id"})
    assert_clean(from_text(LABELS + "6,1\n", JOINED, {"id": "id", "missing": "drop"}))


def test_a_file_of_folds_keeps_the_datasets_classes():
    write("f.csv", "y,s,k\nB,0.9,1\na,0.1,1\nb,0.1,2\na,0.1,2\n")
    config = {"dataset": {"positive": "b"}, "cross_validation": {"path": "f.csv", "fold": "k"}}
    found = from_text("y,s\na,0.1\nb,0.9\n", **config)
    assert found["models"][0]["cross_validation"]["metrics"]["accuracy"]["values"] == [1, 0.5]
    with refused("f.csv, line 2"):
        from_text(
            "y,s\nc,0.1\nb,0.9\n",
            **config | {"cross_validation": {"path": write("f.csv", "y,s,k\na,1,1\n"), "fold": "k"}},
        )


def column_of(cells, kind):
    half = len(cells) // 2
    chunks = [pa.array(part, kind) for part in (cells[:half], cells[half:])]
    return Column("id", [pa.chunked_array(chunks)], "d.csv", str)


@pytest.mark.parametrize("digits", [1, 2, 3, 10, 19])
@pytest.mark.parametrize("kind", [pa.int64(), pa.string(), pa.dictionary(pa.int32(), pa.string())], ids=str)
def test_whole_numbers_are_ranked_and_joined_as_their_text_would_be(digits, kind):
    random = Random(digits)
    numbers = [random.randrange(min(10 ** random.randint(1, digits), 2**63)) for _ in range(300)]
    numbers += [0, 1, 10 ** (digits - 1)]
    spell = int if kind == pa.int64() else str
    names = sorted(set(map(str, numbers)))
    assert read_groups(column_of(list(map(spell, numbers)), kind)).tolist() == [
        names.index(str(number)) for number in numbers
    ]
    ours = random.sample(names, len(names))
    rows = rows_by_id(column_of(list(map(spell, ours)), kind), column_of(names, pa.string()))
    assert [names[row] for row in rows] == ours


@pytest.mark.parametrize(
    ("other", "groups"),
    [("007", 101), ("00", 101), ("0x7", 101), ("-7", 101), ("9" * 30, 101), ("7.0", 100), (" +7", 100)],
)
def test_one_other_spelling_among_numbers_follows_the_rule_for_labels(other, groups):
    text = "g,y,s\n" + "".join(f"{key},{n % 2},0.5\n" for n, key in enumerate([*range(100), other]))
    assert from_text(text, dataset={"group": "g"})["data"]["groups"] == groups


def test_a_mark_among_numbers_is_no_group():
    with refused("line 3", "the group is missing ('NA')"):
        from_text("g,y,s\n1,1,0.5\nNA,0,0.5\n", dataset={"group": "g"})
