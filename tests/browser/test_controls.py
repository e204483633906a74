import io
import json

import pandas as pd
import pytest

from .pages import multilabel

SHOWN = """(explorer) => Object.fromEntries(
  [...explorer.querySelectorAll("[data-show]")].map((cell) => [cell.dataset.show, cell.textContent]))"""
EVERY_STOP = f"""(explorer) => {{
  const slider = explorer.querySelector("input");
  return Array.from({{ length: +slider.max + 1 }}, (_, stop) => {{
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    return ({SHOWN})(explorer);
  }});
}}"""


def read(text, slack=0.501):
    """A number as the page words it, to within its last digit."""
    if text == "undefined":
        return None
    digits = text.rstrip("%").replace(",", "").replace("−", "-")
    unit = 0.01 if text.endswith("%") else 1
    return pytest.approx(float(digits) * unit, abs=slack * unit / 10 ** len(digits.partition(".")[2]))


def assert_at_stop(shown, sweep, stop):
    series = sweep | sweep["metrics"] | {"threshold": sweep["thresholds"]}
    assert {"threshold", "tn", "fp", "fn", "tp", "recall", "precision"} <= set(shown)
    expected = {name: read(text) for name, text in shown.items()}
    expected["threshold"] = read(shown["threshold"], slack=1)  # it is rounded down
    assert {name: series[name][stop] for name in shown} == expected


def downloaded(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=kind, exact=True).click()
    assert download.value.suggested_filename.endswith(f".{kind.lower()}")
    return download.value.path().read_text("utf-8-sig")


@pytest.mark.parametrize("name", ["binary", "six-models"])
def test_each_explorer_shows_its_own_models_figures_at_every_stop(show, saved, name):
    explorers, models = show(name).locator(".explorer").all(), saved(name)[1].to_dict()["models"]
    for explorer, model in zip(explorers, models, strict=True):
        start = explorer.evaluate(SHOWN)
        assert [[int(start[cell]) for cell in row] for row in (("tn", "fp"), ("fn", "tp"))] == model[
            "confusion"
        ]
        stops = explorer.evaluate(EVERY_STOP)
        assert len(stops) == len(model["sweep"]["thresholds"])
        for stop, shown in enumerate(stops):
            assert_at_stop(shown, model["sweep"], stop)


def test_the_keyboard_moves_the_explorer_and_its_point_on_the_curve(show, saved):
    page, sweep = show("binary"), saved("binary")[1].to_dict()["models"][0]["sweep"]
    explorer, start = page.locator(".explorer"), sweep["thresholds"].index(0.5)
    slider, places = explorer.get_by_role("slider"), {}
    for key, stop in (("ArrowRight", start + 1), ("ArrowLeft", start), ("End", -1), ("Home", 0)):
        slider.press(key)
        shown = explorer.evaluate(SHOWN)
        assert_at_stop(shown, sweep, stop)
        assert slider.get_attribute("aria-valuetext") == shown["threshold"]
        places[stop] = page.locator('[data-chart="roc"] .cursor').evaluate(
            "(ring) => [ring.style.left, ring.style.bottom].map(parseFloat)"
        )
    for axis, metric in enumerate(("fpr", "recall")):  # the ends of the slider are the curve's corners
        along = (places[start][axis] - places[-1][axis]) / (places[0][axis] - places[-1][axis])
        assert along == pytest.approx(sweep["metrics"][metric][start], abs=0.01)


@pytest.mark.parametrize(
    ("name", "section", "heading"),
    [
        ("multiclass", "classes", "Support"),
        ("20-classes", "classes", "Precision"),
        ("binary", "slices", "Recall"),
    ],
)
def test_sorting_by_numbers_keeps_rows_whole_and_undefined_last(show, name, section, heading):
    table = show(name).locator(f"#{section} table.sortable").first
    header = table.locator("thead th", has_text=heading).filter(has_not_text="Average")
    column = header.evaluate("(cell) => cell.cellIndex")

    def rows():
        return table.evaluate(
            "(t) => [...t.tBodies[0].rows].map((row) => [...row.cells].map((c) => c.textContent))"
        )

    before = rows()
    for order in ("ascending", "descending"):
        header.get_by_role("button").press("Enter")
        after = rows()
        values = [read(row[column].split()[0]) for row in after]
        numbers = sorted(
            (value.expected for value in values if value is not None), reverse=order == "descending"
        )
        assert values == numbers + [None] * (len(values) - len(numbers)) and len(set(numbers)) > 1
        assert sorted(after) == sorted(before) and header.get_attribute("aria-sort") == order


def test_sorting_by_name(show):
    table = show("multilabel").locator("#classes table.sortable").first
    table.get_by_role("button").first.dblclick()
    assert table.locator("tbody th").all_inner_texts() == ["c4", "c3", "c2", "c1", "c0"]


def test_slices_of_numbers_stand_and_sort_in_the_order_of_their_numbers(show):
    ages = ["< 30", "30 to < 50", "50 to < 100", "≥ 100"]
    crossed = [f"{channel} × {age}" for channel in ("branch", "intermediary", "web") for age in ages]
    tables = show("two-models").locator("#slices table").all()
    for table, order in zip(tables, [ages, ["-11", "-2", "2.25", "2.5", "10", "100"], crossed], strict=True):
        for expected in (order, order, order[::-1]):
            assert table.locator("tbody th > bdi").all_text_contents()[::2] == expected
            table.get_by_role("button").first.click()


@pytest.mark.parametrize("name", ["six-models", "multilabel"])
def test_the_json_download_is_the_results(show, saved, name):
    assert json.loads(downloaded(show(name), "JSON")) == saved(name)[1].to_dict()


@pytest.mark.parametrize("name", ["binary", "two-models", "full-review"])
def test_the_csv_download_is_the_frame_with_no_formula(show, saved, name):
    frame = saved(name)[1].to_frame()
    text = io.StringIO(downloaded(show(name), "CSV"))
    table = pd.read_csv(text, dtype=str, keep_default_na=False)
    assert list(table) == list(frame) and len(table) == len(frame)
    for column in frame:
        if pd.api.types.is_float_dtype(frame[column]):
            assert [float(cell) for cell in table[column] if cell] == frame[column].dropna().tolist()
            assert (table[column] == "").tolist() == frame[column].isna().tolist()
        else:
            assert table[column].tolist() == [as_text(value) for value in frame[column]]


def as_text(value):
    if pd.isna(value):
        return ""
    if not isinstance(value, str):
        return str(value).lower()
    return f"'{value}" if value.startswith(tuple("=+-@")) else value


def test_it_works_in_a_notebooks_frame_and_leaves_the_notebook_alone(visit, tmp_path):
    host = tmp_path / "notebook.html"
    host.write_text(
        f"<!doctype html><meta charset=utf-8><h1>Notebook</h1>{multilabel()._repr_html_()}", "utf-8"
    )
    page = visit(host.as_uri())
    assert page.evaluate("getComputedStyle(document.body).margin") == "8px"
    frame = page.frames[1]
    frame.locator('nav a[href="#methods"]').click()
    assert frame.url == "about:srcdoc" and frame.evaluate("scrollY") > 800
    assert frame.get_by_role("button", name="CSV").is_visible()
