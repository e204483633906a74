import io
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from reportgen.page import Page
from reportgen.render import chart, label_layout, painter, png
from reportgen.sections.curves.charts import precision_steps
from tests.support import calibrated, evaluation, results

FRAME = (62, 48, 440, 328)


def pixel(image, figure, x, y):
    (across,), (up,) = figure.place([x], [y])
    return image.getpixel((round(2 * across), round(2 * (figure.height - up))))


def painted(figure):
    return Image.open(io.BytesIO(*painter.paint([(figure, None)]))).convert("RGB")


@given(st.sampled_from([(68, 52), (68, 324), (434, 324), (250, 200)]), st.integers(1, 10), st.floats(0, 4))
def test_labels_of_bunched_points_all_find_room_and_never_collide(corner, count, spread):
    points = np.array(corner) + np.random.default_rng(count).uniform(-spread, spread, (count, 2))
    boxes = label_layout.place_labels(points, ["0.999987"] * count, FRAME, np.zeros((0, 2)))
    assert None not in boxes
    for box in boxes:
        assert FRAME[0] <= box[0] and FRAME[1] <= box[1] and box[2] <= FRAME[2] and box[3] <= FRAME[3]
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("kind", ["linear", "log_odds"])
def test_a_point_is_painted_where_the_chart_places_it_at_twice_the_size(kind):
    axis = chart.Axis("x", 0.001, 0.9, kind)
    figure = chart.Chart("a", "", axis, axis, "", "", [chart.Series([0.02], [0.6], "", "#ff0000", None, "s")])
    image = painted(figure)
    assert image.size == (2 * chart.WIDTH, 2 * chart.HEIGHT)
    assert pixel(image, figure, 0.02, 0.6) == pytest.approx((255, 0, 0), abs=20)
    assert image.getpixel((0, 0)) == (255, 255, 255)


def test_the_heat_map_has_actual_classes_as_rows():
    labels = list(range(30))
    page = Page(evaluation({"y": labels, "p": [*labels[:2], 25, *labels[3:]]}, {"prediction": "p"}))
    figure = next(c for c in page.charts if c.name == "confusion-matrix")
    image = painted(figure)
    assert pixel(image, figure, 26, 3)[0] < 60 < 240 < pixel(image, figure, 3, 26)[0]


def test_the_area_under_the_drawn_staircase_is_average_precision():
    columns = calibrated(150)
    model = results(columns | {"s": columns["s"].round(1)})["models"][0]
    recall, precision = precision_steps(model["curve"])
    assert np.trapezoid(precision, recall) == pytest.approx(
        model["metrics"]["average_precision"]["value"], abs=1e-4
    )


@pytest.mark.filterwarnings("error")  # matplotlib warns of each glyph that it lacks
def test_standalone_figures_draw_no_empty_boxes_and_no_mathematics():
    columns = calibrated(60)
    columns["y"] = np.where(columns["y"], "合格", r"$\frac{$")
    figures = Page(evaluation(columns, dataset={"positive": "合格"}, title="审查")).figures()
    assert {"roc.png", "precision-recall.png", "scores.png", "confusion-matrix.png"} <= set(figures)


def test_the_palette_stands_out_against_white():
    for colour in (*chart.COLOURS, chart.NEGATIVE, chart.GREY):
        parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        assert 1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05) >= 3


@pytest.mark.parametrize("inked", [0, 0.02, 1])
def test_a_png_decodes_to_its_pixels(inked):
    random = np.random.default_rng(0)
    inks = np.array([[0, 0, 0, 255], [0, 114, 178, 255], [213, 94, 0, 255]], np.uint8)
    pixels = np.where(random.random((20, 90, 1)) < inked, inks[random.integers(3, size=(20, 90))], 255)
    pixels = np.repeat(pixels, 3, axis=0)  # so that some rows are stored as differences
    assert np.array_equal(Image.open(io.BytesIO(png.encoded(pixels, 27))).convert("RGBA"), pixels)


@pytest.mark.parametrize(("headline", "drawn"), [(["kappa", "f1"], True), (["kappa", "mcc"], False)])
def test_the_headline_is_charted_only_if_it_has_a_figure_from_0_to_1(headline, drawn):
    found = evaluation({"y": [0, 1, 1, 0], "p": [0, 1, 0, 0]}, {"prediction": "p"}, headline=headline)
    assert ("metrics.png" in Page(found).figures()) == drawn
