import re
import shlex
import subprocess
import sys

from tests.support import ROOT, command


def test_the_walk_through_runs_as_it_stands(tmp_path):
    page = (ROOT / "docs" / "first-report.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if language == "python":
            subprocess.run([sys.executable, "-c", block], cwd=tmp_path, check=True)
        elif language == "yaml":
            (tmp_path / "tumours.yaml").write_text(block, encoding="utf-8")
        else:
            for line in block.splitlines():
                done = command(*shlex.split(line)[1:], cwd=tmp_path)
                assert done.returncode == 0, done.stderr
    assert "Both gates pass" in (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert "Tumour screening" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


def test_links_between_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (p, link)
        for p in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", p.read_text(encoding="utf-8"))
    ]
    assert len(links) > 15
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
