"""Which files of a folder or a glob make up the table."""

import pytest

from .helpers import CLEAN, TABLE, assert_clean, from_file, refused, slice_rows, write

LITTER = """_SUCCESS .part-0.crc _temporary/0/part-0.csv part-0.csv.bak part-0.csv~ ~$part-0.csv Thumbs.db
.ipynb_checkpoints/part-0.csv part-9.csv.tmp""".split()


@pytest.mark.parametrize(
    "path", ["out", "out/*", "out/part-*", "out/**", "out/**/*.csv", "**/part-*", "ou?/*"]
)
def test_parts_match_by_column_name_and_litter_is_left_out(path):
    write("out/part-0.csv", TABLE[:2].to_csv(index=False))
    write("out/part-1.csv", TABLE[2:][["s", "y"]].to_csv(index=False).upper())
    write("out/part-2.csv", "")
    write("out/part-3.csv", "y,s\n")
    for name in LITTER:
        write(f"out/{name}", CLEAN)
    assert_clean(from_file(path))


@pytest.mark.parametrize("path", ["_runs/a/_out", "_runs/*/_out/*.csv"])
def test_a_folder_that_is_spelt_out_is_no_litter(path):
    write("_runs/a/_out/0.csv", CLEAN)
    assert_clean(from_file(path))


def test_a_faulty_part_is_named():
    write("a.csv", CLEAN)
    for content, words in (("y,t\n1,0.5\n", "no column 's'"), ("y,s\n1,0.5\n1,5\n", "line 3")):
        with refused(write("b.csv", content), words):
            from_file("*.csv")


def test_a_subfolder_is_read_or_left_out_only_as_a_glob_says():
    write("out/jan.csv", CLEAN)
    write("out/late/feb.csv", CLEAN)
    for path in ("out", "out/*"):
        with refused("late", "subfolder"):
            from_file(path)
    assert [from_file(path)["rows"] for path in ("out/*.csv", "out/**/*.csv", "out/**")] == [5, 10, 10]


def test_one_part_in_two_formats_is_not_counted_twice():
    write("out/a.csv", CLEAN)
    TABLE.to_parquet("out/a.parquet")
    with refused("'a.csv', 'a.parquet'"):
        from_file("out")


@pytest.mark.parametrize("path", ["seed=1/out", "seed=1/out/*", "seed=1/out/**/*.parquet"])
def test_partition_folders_inside_the_table_are_columns(path):
    write("seed=1/out/_SUCCESS", "")
    TABLE.assign(c=["a b", "x", "x", None, "x"]).to_parquet("seed=1/out", partition_cols=["c", "y"])
    found = from_file(path, slices="c", min_slice_rows=1)
    assert_clean(found)
    assert slice_rows(found) == {"a b": 1, "x": 3, "(missing)": 1}
    with refused("no column 'seed'"):
        from_file(path, slices="seed")


@pytest.mark.parametrize("path", ["t", "t/data", "t/data/*.csv", "**/*.csv"])
@pytest.mark.parametrize(
    ("mark", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("_spark_metadata/0", "stream"),
    ],
)
def test_a_table_whose_log_says_which_files_count_is_refused(path, mark, kind):
    write(f"t/{mark}", "{}")
    part = write("t/data/0.csv", CLEAN)
    with refused(kind, "deleted"):
        from_file(path)
    assert_clean(from_file(part))
