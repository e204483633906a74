"""The examples in configs/, published as a site."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import CONFIGS, command

EXAMPLES = sorted(CONFIGS.glob("*.yaml"))


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    done = command("run", *EXAMPLES, "-o", folder, "--quiet", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return folder


@pytest.fixture
def home(reports, tmp_path):
    """The site's address, under a sub-path."""
    done = command("site", reports, "-o", "team/models", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/team/models/"
        server.shutdown()


def test_every_example_runs(reports):
    assert sorted(path.stem for path in reports.iterdir()) == sorted(config.stem for config in EXAMPLES)


def test_every_link_leads_somewhere_within_the_site(visit, violations, home, tmp_path):
    page = visit(home, width=380, home=home)
    assert violations(page) == []
    anchors, links, waiting = {}, set(), {home}
    while waiting:
        url = waiting.pop()
        assert url.startswith(home) and page.goto(url).ok, url
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, url
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), url
        anchors[url] = ["", *page.evaluate("[...document.querySelectorAll('[id]')].map((node) => node.id)")]
        links |= {
            link.partition("#")[::2] for link in page.evaluate("[...document.links].map((a) => a.href)")
        }
        waiting = {target for target, _ in links} - anchors.keys()
    assert [(target, anchor) for target, anchor in links if anchor not in anchors[target]] == []
    published = list((tmp_path / "team").rglob("*.html"))
    assert len(anchors) >= len(published) > len(EXAMPLES)
