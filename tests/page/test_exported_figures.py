"""Figures that stand alone, as `--figures` writes them."""

import io
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from reportgen.command import figure_files
from reportgen.render import lettering, painter
from reportgen.render.chart import Axis, Chart, Field, Series
from reportgen.render.sheet import standing_alone

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # matplotlib warns of each glyph that it lacks


def dot_plot(names, title="Recall"):
    y = Axis("", len(names) - 0.5, -0.5, names=names)
    values = [0.9 + 0.01 * (n % 3) for n in range(len(names))]
    series = [Series(values, range(len(names)), name, dashes=None, marker="o") for name in names]
    return Chart("dots", title, Axis("Recall", kind="percent"), y, "", "", series, left=165, height=150)


def matrix(names):
    x, y = Axis("Predicted", -0.5, len(names) - 0.5, names=names), dot_plot(names).y
    cells = Field([[0.5] * len(names)] * len(names), ["white", "blue"], (0, 1))
    return Chart("matrix", "Matrix", x, y, "", "", background=cells)


def lines(sheet):
    return [text for text, *_ in sheet.texts]


@pytest.fixture
def installed_font(tmp_path, monkeypatch):
    """The machine's only font draws 合 and 格."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, "合格"), "triangle"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "triangles.ttf")
    (tmp_path / "damaged.ttf").write_text("no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, tmp_path.glob("*.ttf"))))
    lettering._installed.cache_clear()
    yield
    lettering._installed.cache_clear()


def test_an_installed_font_draws_names_for_a_paper_but_never_for_the_page(request):
    chart = dot_plot(["合格", "审查 b"], "合格")
    on_the_page = painter.paint([(chart, None)])
    request.getfixturevalue("installed_font")
    sheet = standing_alone(chart, "审查 · 2,400 rows · positive: 审")
    assert sheet.chart.y.names == ["合格", "(no. 2) b"]
    assert lines(sheet)[:2] == ["合格", "… · 2,400 rows · positive: …"]
    for file_type in ("png", "svg", "pdf"):
        assert painter.paint([(chart, "合格", file_type)])[0]
    assert painter.paint([(chart, None)]) == on_the_page


@pytest.mark.parametrize("words", [3, 10, 11, 12, 13, 500])
def test_a_heading_of_any_length_keeps_its_count_of_rows(words):
    sheet = standing_alone(dot_plot(["a"]), "Model " * words + "· 2,400,000 rows")
    assert any("2,400,000 rows" in line for line in lines(sheet))


def test_shortening_never_leaves_part_of_a_number():
    for length in range(14, 40):
        short = lettering.shortened("Loans of over 25,000 in the north, to 75,000 at most", length)
        assert len(short) <= length
        assert not any(map(str.isdigit, short.replace("25,000", "").replace("75,000", "")))


def test_the_plot_takes_the_room_that_its_names_and_its_data_leave():
    chart = standing_alone(dot_plot(["a", "b", "c"]), "").chart
    assert chart.left < 30 and 0.89 < chart.x.low < 0.9 and 0.92 < chart.x.high < 0.93


@settings(max_examples=20)
@given(
    st.sampled_from([dot_plot, matrix]),
    st.lists(
        st.lists(st.sampled_from(["a", "north", "2,400", "W" * 12, "underwriting"]), min_size=1, max_size=9),
        min_size=2,
        max_size=6,
    ),
)
def test_every_text_lies_within_the_figure_and_covers_no_other(kind, words):
    names = list(map(" ".join, words))
    with matplotlib.rc_context(painter._STYLE):
        canvas = painter._Canvas(standing_alone(kind(names), " ".join(names)), 2)
        canvas.draw()
        figure = Figure(np.divide(canvas.size, canvas.dpi), canvas.dpi)
        texts = [figure.add_artist(a) for a in canvas.artists if isinstance(a, Text) and a.get_text()]
        boxes = {text: text.get_window_extent(FigureCanvasAgg(figure).get_renderer()) for text in texts}
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes.values())
    level = [box.padded(-2) for text, box in boxes.items() if text.get_rotation() != 45]
    assert not any(a.overlaps(b) for a, b in combinations(level, 2))


@pytest.mark.parametrize("file_type", ["png", "svg", "pdf"])
def test_a_sealed_figure_is_a_valid_file_that_is_known_again(tmp_path, file_type):
    name = f"matrix.{file_type}"
    content = figure_files.sealed(name, *painter.paint([(matrix(["<b> --", "</svg>"]), "Title", file_type)]))
    if file_type == "png":
        Image.open(io.BytesIO(content)).verify()
    elif file_type == "svg":
        assert ElementTree.fromstring(content).tag.endswith("svg")
    else:
        table = int(content.split()[-2])
        assert content[table:].startswith(b"xref") and b"/Type3" not in content
    for each in (name, f"copy.{file_type}"):
        (tmp_path / each).write_bytes(content)
    assert figure_files.stale(tmp_path, []) == [tmp_path / name]
