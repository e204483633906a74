import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from tests.support import ROOT

from .pages import PAGES

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """The path and the report of one of `PAGES`, each made once."""
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def make(name):
        report = PAGES[name]()
        return report.save(folder / f"{name}.html"), report

    return make


@pytest.fixture(scope="package")  # Playwright holds an event loop, which other tests must not inherit
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Open a URL. The test fails if the page logs an error or asks for anything outside `home`."""
    faults = []

    def open_page(url, width=1280, home=None, **options):
        def check(route):
            if route.request.url.startswith(home or url):
                return route.continue_()
            faults.append(f"request for {route.request.url}")
            return route.abort()

        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.callback(page.close)
        page.route("**/*", check)
        page.on(
            "console", lambda message: message.type in ("error", "warning") and faults.append(message.text)
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        if options.get("java_script_enabled", True):
            page.wait_for_selector(".explorer[hidden]", state="detached")  # its figures are being unpacked
        return page

    with ExitStack() as pages:
        yield open_page
    assert faults == []


@pytest.fixture
def show(visit, saved):
    """Open one of `PAGES` from disk."""
    return lambda name, **options: visit(saved(name)[0].as_uri(), **options)


@pytest.fixture(scope="session")
def violations():
    """What axe-core finds against WCAG 2.2 AA on an open page."""
    path = ROOT / ".venv/node/node_modules/axe-core/axe.min.js"
    if not path.exists():
        pytest.skip("axe-core is absent: npm install --prefix .venv/node axe-core")

    def run(page):
        page.evaluate(path.read_text("utf-8"))
        return page.evaluate(
            """async () => {
              const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
              const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
              return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
            }"""
        )

    return run
