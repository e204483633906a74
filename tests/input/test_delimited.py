import gzip

import numpy as np
import pytest

from reportgen import ReportgenError

from .helpers import CLEAN, assert_clean, confusion, from_text, refused, slice_rows

HEADER, *ROWS = CLEAN.splitlines()
BODY = "".join(f"{row}\n" for row in ROWS)


def each_row(header, template):
    rows = (template.format(n=n, y=row[0], s=row[2:]) for n, row in enumerate(ROWS, 1))
    return "\n".join([header, *rows]) + "\n"


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_row(HEADER, '{y},"{s}"').replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": each_row("  y    s", "  {y}  {s:>5}"),
    "spaces after commas": each_row("y, s, c", '{y}, {s}, "a, b"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "capitals": CLEAN.upper(),
    "title": "Scores of y, by model\n\nExported,today\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n0,0.2", "\n\n,\n \n0,0.2") + ",\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": each_row(HEADER, "{y},{s},"),
    "trailing separator in the header": f"{HEADER},\n{BODY}",
    "saved index": each_row(",y,s", "{n},{y},{s}"),
    "write.table": each_row('"y" "s"', '"{n}" {y} {s}'),
    "write.table, unquoted": each_row("y,s", "{n},{y},{s}"),
    "write.csv2": each_row('"";"y";"s"', '"{n}";{y};{s}').replace(".", ","),
    "line breaks in text": each_row("y,s,c", '{y},{s},"one\ntwo, three, four"'),
    "bare quotes in text": each_row("y\ts\tc", '{y}\t{s}\t"Great" 5" disk') + "\n",
    "number spellings": "y,s\n1.0,9e-1\n-0,.2\n+1, 0.40 \n0.0,０.６\n1,+7.5E-01\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    assert_clean(from_text(text))


REFUSED = {
    "short row": (CLEAN + "1\n", "line 7", "1 value,", "2 columns"),
    "unquoted decimal commas": ("id,y,s\na,1,0,1\nb,0,0,1\nc,1,0,1\n", "line 2", "4 values"),
    "repeated header": (CLEAN + CLEAN, "line 7", "header is repeated"),
    "repeated column": ("y,s,s\n1,0.1,0.9\n", "more than once"),
    "totals": ("id,y,s\na,1,0.9\nb,0,0.1\nTotal (2 rows),1,1.0\n", "line 4", "totals row"),
    "totals above a note": ("id,y,s\na,1,0.9\nb,0,0.1\nSum,1,1.0\nSource: lab,,\n", "line 4", "totals row"),
    "open quote": ('y,s,c\n1,0.9,"a\n0,0.2,b\n', "line 2", "quote"),
    "stray quotes": ('y\ts\tc\n0\t0.1\tx\n1\t0.9\t"bad\n0\t0.2\tso so"\n', "line 3", "quote"),
    "text": (
        'Title\n\ny,s,c\n1,0.9,"a\nb"\n\n0,high,c\n',
        "d.csv, line 7, column 's': 'high' is not a number",
    ),
    "text after empty rows": ("y,s\n,\n1,0.9\n,\n0,7\n", "line 5", "'7'"),
    "empty": ("\n", "empty"),
    "no rows": ("y,s\n", "no rows"),
    "no header": (BODY, "dataset.columns"),
    "cp1252": ("y,s,c\n1,0.9,a\n0,0.1,é\n".encode("cp1252"), "line 3", "dataset.encoding"),
    "UTF-16": (CLEAN.encode("utf-16"), "dataset.encoding"),
    "UTF-16 without a mark": (CLEAN.encode("utf-16-le"), "dataset.encoding"),
}


@pytest.mark.parametrize("case", REFUSED.values(), ids=REFUSED)
def test_what_is_not_data_is_refused_by_name(case):
    with refused("d.csv", *case[1:]):
        from_text(case[0])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_declared_encoding(encoding):
    content = gzip.compress(CLEAN.replace("s", "é").encode(encoding))
    assert_clean(from_text(content, {"score": "é"}, {"encoding": encoding}, name="d.csv.gz"))


def test_a_truncated_archive_is_refused():
    with refused("d.csv.gz", "cannot be read"):
        from_text(gzip.compress(CLEAN.encode())[:-12], name="d.csv.gz")


@pytest.mark.parametrize("text", [BODY, "Scores\n" + BODY, CLEAN])
def test_columns_name_a_file_without_a_header(text):
    assert_clean(from_text(text, dataset={"columns": ["y", "s"]}))


@pytest.mark.parametrize("rows", ["cat,0.9\ndog,0.1\n", "cat,cat\ndog,cat\n" * 10])
def test_a_header_under_other_names_is_not_data(rows):
    with refused("looks like a header"):
        from_text("label,guess\n" + rows, {"prediction": "s"}, {"columns": ["y", "s"]})


def test_a_subtotal_is_not_a_class_unless_a_model_knows_it():
    with refused("line 4", "totals row"):
        from_text("y,p\na,a\nb,b\nSubtotal,2\nc,c\n", {"prediction": "p"})
    assert "total" in from_text("y,p\na,a\ntotal,total\nc,c\n", {"prediction": "p"})["classes"]


def binned(cells, score="0.5"):
    text = "y;s;n\n" + "".join(f"1;{score};{cell}\n" for cell in cells)
    return slice_rows(from_text(text, slices=[{"column": "n", "bins": [1000]}], min_slice_rows=1))


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        (["1,234.50", "2,000", "12"], "0.5"),
        (["1,234,567", "2,000", "12"], "0.5"),
        (["1.234,5", "2.000", "1,234"], "0,5"),
        (["1 234,5", "2\xa0000", "12"], "0,5"),
        (["1'234.5", "2'000", "1.234"], "0.5"),
    ],
)
def test_digits_are_grouped_where_the_column_proves_it(cells, score):
    assert binned(cells, score) == {"< 1000": 1, "≥ 1000": 2}


@pytest.mark.parametrize(("cell", "score"), [("1.234", "0,5"), ("1,234", "0.5")])
def test_a_mark_that_differs_from_the_files_is_not_guessed(cell, score):
    with refused("line 3", f"'{cell}' could be a fraction or a number of thousands"):
        binned(["12", cell], score)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", [0, 100])
@pytest.mark.parametrize("cell", ["1.200", "1.000"])
def test_a_point_that_may_group_thousands_is_not_guessed(separator, above, cell):
    text = "y p w\n" + "0 0 400\n" * above + f"1 1 {cell}\n0 1 950\n"
    with refused(f"line {above + 2}", f"'{cell}' could be a fraction or a number of thousands"):
        from_text(text.replace(" ", separator), {"prediction": "p"}, {"weight": "w"})


@pytest.mark.parametrize("weights", [["1.200", "2.400"], ["1.200", "2.4"], ["0.500", "1"]])
def test_three_decimals_are_a_fraction_where_nothing_suggests_thousands(weights):
    text = "y,p,w\n1,1,{}\n0,1,{}\n".format(*weights)
    found = from_text(text, {"prediction": "p"}, {"weight": "w"})
    assert np.ravel(confusion(found)) == pytest.approx([0, float(weights[1]), 0, float(weights[0])])


def test_a_column_without_a_name_goes_by_its_position():
    found = from_text(",y,s\na,1,0.9\na,0,0.1\nb,0,0.2\n", slices="Unnamed: 0", min_slice_rows=1)
    assert slice_rows(found) == {"a": 2, "b": 1}


def test_a_count_of_one_or_a_thousand_is_not_guessed():
    with refused("line 2", "thousands"):
        from_text("y,s,n\n1,0.9,1.000\n0,0.1,5\n", dataset={"count": "n"})


def test_a_file_of_many_blocks():
    text = "y,s,c\n" + '1,0.9,"a\nb"\n0,0.1,c\n' * 60_000
    assert confusion(from_text(text)) == [[60_000, 0], [0, 60_000]]
    with refused("line 180002"):
        from_text(text + "0,high,c\n")


@pytest.mark.parametrize(
    ("cell", "counts", "dropped"),
    [("c", {"c": 1}, 0), ("long", {"long": 1}, 0), ("é", {"é": 1}, 0), ("", {}, 1), (" ", {}, 1)],
)
def test_labels_of_one_character_may_be_followed_by_any_other(cell, counts, dropped):
    text = "y,p\n" + "b,a\na,a\n" * 5000 + f"{cell},b\n"
    found = from_text(text, {"prediction": "p"}, {"missing": "drop"})
    assert (found["class_counts"], found["dropped"]) == ({"a": 5000, "b": 5000} | counts, dropped)


def test_a_late_label_of_one_byte_that_is_no_utf8_is_refused():
    with refused("dataset.encoding"):
        from_text(b"y,p\n" + b"b,a\na,a\n" * 200_000 + b"\xe9,b\n", {"prediction": "p"})


@pytest.mark.parametrize(
    "rows",
    [
        "a,a,5|a,b,1|a,Total,6|b,b,5|b,a,2|b,Total,7|Total,a,7|Total,b,6|Total,Total,13",
        "a,a,5|a,b,1|a,Sum,6|b,b,5|b,a,2|b,Sum,7|Sum,a,7|Sum,b,6|Sum,Sum,13",
        "a,a,5|b,b,5|a,b,2|Grand Total,Grand Total,12",
        "Total,Total,12|a,a,5|b,b,5|a,b,2",
        "a,a,5|b,b,5|a,b,2|All,,12",
    ],
)
def test_the_margins_of_counted_rows_never_become_data(rows):
    with pytest.raises(ReportgenError, match="totals row"):
        from_text("y,p,n\n" + rows.replace("|", "\n"), {"prediction": "p"}, {"count": "n", "missing": "drop"})


def test_a_row_of_totals_is_told_from_a_brand_called_total():
    assert from_text("brand,y,s\nShell,1,.9\nBP,0,.1\nEsso,1,.6\nTotal,1,.7\n")["rows"] == 4
    with pytest.raises(ReportgenError, match=r"line 2.*totals row"):
        from_text("g,y,s,n\nTotal,1,0.6,12\na,1,.2,5\nb,0,.3,5\nc,0,.1,2\n", dataset={"count": "n"})


def test_a_class_called_average_is_no_row_of_totals():
    assert from_text("y,p\naverage,average\ngood,good\npoor,good\n", {"prediction": "p"})["rows"] == 3
    table = "y,poor,average,good\npoor,.8,.1,.1\ngood,.1,.2,.7\naverage,.2,.7,.1\n"
    assert from_text(table, {"scores": "{class}"})["rows"] == 3
