import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .pages import PAGES

FAULTS = Path(__file__).with_name("faults.js").read_text("utf-8")
A4_TEXT_WIDTH = 688  # 210 mm less the page's margins, in CSS pixels
SETTLED = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"


def faults(page, width, media="screen"):
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(SETTLED)
    return page.evaluate(FAULTS)


@pytest.mark.parametrize("name", PAGES)
def test_it_is_well_set_on_a_desk_on_a_phone_and_on_paper(show, name):
    page = show(name)
    summary = page.locator("#summary").bounding_box()
    page.evaluate("document.querySelectorAll('.folded').forEach((node) => (node.open = true))")
    found = {"desk": faults(page, 1280), "phone": faults(page, 380)}
    assert page.evaluate("document.documentElement.scrollWidth") <= 380, found
    found["paper"] = faults(page, A4_TEXT_WIDTH, "print")
    assert [f"{on}: {fault}" for on in found for fault in found[on]] == []
    assert summary["y"] + summary["height"] <= 800


def test_each_kind_of_fault_is_found(show):
    page = show("binary")
    for kind, style in [
        (
            "broken in #metrics",
            ".metrics th { min-width: 0 !important; max-width: 2rem; word-break: break-all }",
        ),
        ("overlap in #summary", "dl.headlines b { font-size: 4rem !important; white-space: nowrap }"),
        ("clipped in #data", "#data .lead { margin-left: 70rem; width: 30rem }"),
        ("clipped in #slices", ".parts { width: 90rem } caption::after { content: none !important }"),
    ]:
        assert not [fault for fault in faults(page, 1280) if fault.startswith(kind)]
        sheet = page.add_style_tag(content=style)
        assert [fault for fault in faults(page, 1280) if fault.startswith(kind)], kind
        sheet.evaluate("(sheet) => sheet.remove()")


@pytest.mark.parametrize(("name", "section"), [("full-review", "slices"), ("20-classes", "confusion-matrix")])
def test_on_a_phone_a_table_keeps_its_names_in_view_as_it_scrolls(show, name, section):
    frame = show(name, width=380).locator(f"#{section} .scroll").first
    frame.evaluate("(frame) => frame.scrollTo(9999, 9999)")
    assert frame.evaluate("(frame) => frame.scrollLeft") > 100
    outer = frame.bounding_box()
    name, heading = (frame.locator(cells).last.bounding_box() for cells in ("tbody th", "thead th"))
    assert name["x"] == pytest.approx(outer["x"], abs=3) and name["width"] < 0.6 * outer["width"]
    assert heading["y"] >= outer["y"] - 1


@pytest.mark.parametrize(
    ("name", "width"), [("binary", 1280), ("full-review", 380), ("multiclass", 1280), ("six-models", 1280)]
)
def test_it_is_sealed_and_accessible(show, violations, name, width):
    page = show(name, width=width)
    assert violations(page) == []
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert "default-src 'none'" in policy and "http" not in policy


def test_a_printed_copy_has_every_section_and_what_is_folded_on_screen(show):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    page = show("binary")
    done = subprocess.run(
        ["pdftotext", "-", "-"], input=page.pdf(format="A4"), capture_output=True, check=True
    )
    printed = re.sub(r"\s", "", done.stdout.decode())
    titles = page.locator("h2, .folded caption").all_text_contents()
    assert [title for title in titles if title.replace(" ", "") not in printed] == []


@pytest.mark.parametrize("name", ["binary", "multilabel", "full-review"])
def test_it_is_complete_without_script(show, name):
    page, plain = show(name), show(name, java_script_enabled=False)
    assert plain.locator("button:visible, input:visible").count() == 0
    page.evaluate("document.querySelectorAll('.explorer, .downloads').forEach((node) => node.remove())")
    assert plain.inner_text("main").split() == page.inner_text("main").split()
    assert plain.locator("img:visible").count() == page.locator("img:visible").count() > 0
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth && /\\d/.test(image.alt))")
    links = "[...document.links].map((link) => link.hash).filter((hash) => !document.querySelector(hash))"
    assert page.evaluate(links) == []
