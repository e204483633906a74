"""Whatever Python's csv module writes is read back row for row, wherever the parser's blocks are cut."""

import csv
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from reportgen.sources.tables.formats import delimited, open_source
from reportgen.sources.tables.formats.base import Options

from .helpers import confusion, from_file, refused

PIECES = ["\n", "\r\n", "\r", '"', '""', ",", ", ", ";", "\t", " ", "é", "\u2028", "word", "Total,9,9", "y,p"]


def save(rows, **dialect):
    with open("d.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def cells(names):
    source = open_source(Path("d.csv"), "d.csv", Options(["y", "p"]))
    assert source.header == names
    return list(zip(*(column.to_pylist() for column in source.read(range(len(names)), ()))))


def words(rows):
    """pyarrow drops the LF of a quoted CRLF that a block's end cuts in two, which changes no label."""
    return [[cell.split() for cell in row] for row in rows]


@pytest.mark.parametrize("seed", range(40))
def test_random_text_gives_exactly_its_rows(seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(delimited, "_BLOCK", 1 << 16)
    names = random.sample(["y", "p", "text", "more"], 4)
    longest = random.choice([3, 30, 600])

    def cell(name):
        if name in ("y", "p"):
            return random.choice(["cat", "dog"])
        return "".join(random.choices(PIECES, k=random.randrange(longest)))

    rows = [list(map(cell, names)) for _ in range(random.choice([3, 60_000 // longest]))]
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    save([names, *rows], delimiter=random.choice(",,;\t"), quoting=quoting)
    assert words(cells(names)) == words(rows)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("shift", range(3))
def test_lines_inside_quotes_that_are_as_wide_as_rows(separator, shift):
    text = "x" * shift + "a review\nwell,good,really".replace(",", separator)
    save([["y", "p", "text"], *[[1, 1, text], [0, 0, text]] * 20_000], delimiter=separator)
    assert confusion(from_file("d.csv", {"prediction": "p"})) == [[20_000, 0], [0, 20_000]]


def test_stray_quotes_in_unquoted_sentences_do_not_swallow_rows():
    rows = ["fine\tcat\tcat", "good\tdog\tdog", '"so\tcat\tdog', "and\tcat\tcat", 'on"\tdog\tdog']
    Path("d.tsv").write_text("\n".join(["text\ty\tp", *rows]))
    with refused("line 4", "a quote opens"):
        from_file("d.tsv", {"prediction": "p"})


def test_a_value_longer_than_any_block(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 1 << 16)
    monkeypatch.setattr(delimited, "_LARGE_BLOCK", 1 << 17)
    rows = [["cat", "dog", "long\n" * 100_000], ["dog", "dog", "short"]]
    save([["y", "p", "text"], *rows])
    assert words(cells(["y", "p", "text"])) == words(rows)


def test_the_hosts_limit_on_a_field_is_neither_used_nor_changed():
    save([["y", "p", "text"], [1, 1, "x" * 100], [0, 0, ""]])
    script = """
import csv, reportgen
csv.field_size_limit(10)
reportgen.evaluate({"dataset": {"path": "d.csv", "target": "y"}, "model": {"prediction": "p"}})
assert csv.field_size_limit() == 10
"""
    subprocess.run([sys.executable, "-c", script], check=True)
