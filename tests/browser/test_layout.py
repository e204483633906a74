import re
import shutil
import subprocess

import pytest

from .pages import PAGES

pytestmark = pytest.mark.parametrize("name", PAGES)

A4_TEXT_WIDTH = 688  # 210 mm less the page's margins, in CSS pixels
CROPPED = """() => [...document.querySelectorAll("main *:not(svg, img, .quiet-caption caption)")]
  .filter((node) => {
    const { left, right } = node.getBoundingClientRect();
    const spills = node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
    const clips = getComputedStyle(node).overflow !== "visible";
    return node.checkVisibility() && (left < -1 || right > innerWidth + 1 || (spills && clips));
  })
  .map((node) => node.closest("table")?.caption.textContent ?? node.outerHTML.slice(0, 80))"""


def test_it_is_sealed_and_accessible(show, violations, name):
    page = show(name)
    assert violations(page) == []
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert "default-src 'none'" in policy and "http" not in policy


def test_the_summary_fits_one_screen(show, name):
    box = show(name).locator("#summary").bounding_box()
    assert box["y"] + box["height"] <= 800 and box["x"] + box["width"] <= 1280


def test_a_phone_does_not_scroll_sideways(show, name):
    assert show(name, width=380).evaluate("document.documentElement.scrollWidth") <= 380


def test_nothing_is_cropped_in_print(show, name):
    page = show(name, width=A4_TEXT_WIDTH)
    page.emulate_media(media="print")
    assert sorted(set(page.evaluate(CROPPED))) == []


def test_a_printed_copy_has_every_section(show, name):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    page = show(name)
    done = subprocess.run(
        ["pdftotext", "-", "-"], input=page.pdf(format="A4"), capture_output=True, check=True
    )
    printed = re.sub(r"\s", "", done.stdout.decode())
    assert [h for h in page.locator("h2").all_inner_texts() if h.replace(" ", "") not in printed] == []


def test_it_is_complete_without_script(show, name):
    page, plain = show(name), show(name, java_script_enabled=False)
    assert plain.locator("button:visible, input:visible").count() == 0
    page.evaluate("document.querySelectorAll('.explorer, .downloads').forEach((node) => node.remove())")
    assert plain.inner_text("main").split() == page.inner_text("main").split()
    assert plain.locator("img:visible").count() == page.locator("img:visible").count() > 0
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth && /\\d/.test(image.alt))")
    links = "[...document.links].map((link) => link.hash).filter((hash) => !document.querySelector(hash))"
    assert page.evaluate(links) == []
