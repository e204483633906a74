"""docs/python.md and docs/results.md against the product."""

import re
from importlib import import_module
from typing import is_typeddict

from reportgen import results
from reportgen.checks import Check
from reportgen.sections import SECTIONS
from reportgen.stats.catalogue import METRICS
from tests.support import ROOT

PYTHON, RESULTS = ((ROOT / "docs" / name).read_text("utf-8") for name in ("python.md", "results.md"))
FOLDERS = [import_module(f"reportgen.sections.{section.anchor.replace('-', '_')}") for section in SECTIONS]
DECLARED = [item for module in (results, *FOLDERS) for item in vars(module).values()]


def column(heading, position=1):
    """The names in one column of the tables whose first heading this is."""
    tables = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", RESULTS, re.MULTILINE)
    cells = " ".join(row.split("|")[position] for table in tables for row in table.splitlines())
    return {path.split(".")[-1] for path in re.findall(r"`([^`]+)`", cells)}


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", PYTHON + RESULTS, re.MULTILINE | re.DOTALL)
    examples, names = [code for code in examples if "spark" not in code], {}
    assert len(examples) >= 5
    for code in examples:
        exec(code, names)


def test_the_documented_keys_are_those_of_the_types():
    assert column("Key") == {key for item in DECLARED if is_typeddict(item) for key in item.__annotations__}


def test_every_metric_check_and_section_is_listed():
    assert column("Apply to", 2) == set(METRICS)
    assert column("Code") == {item.code for item in DECLARED if isinstance(item, Check)}
    reading = (ROOT / "docs" / "reading.md").read_text("utf-8")
    assert re.findall(r"^\| `([a-z-]+)` \|", reading, re.MULTILINE) == [
        section.anchor for section in SECTIONS
    ]
