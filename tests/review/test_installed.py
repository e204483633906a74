"""The package as pip installs it. Its dependencies are this environment's."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import CONFIGS, ROOT

GIT = "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"


def call(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def pip(*arguments):
    call(
        sys.executable,
        "-m",
        "pip",
        *arguments,
        "--no-deps",
        "--no-cache-dir",
        "--no-index",
        "--no-build-isolation",
    )


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


@pytest.fixture
def source(tmp_path):
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "reportgen", tmp_path / "source" / "reportgen", ignore=caches)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


def as_wheel(source):
    pip("wheel", source, "--wheel-dir", source / "dist")
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")
    for step in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        call(*GIT, *step, cwd=source, env={k: v for k, v in os.environ.items() if not k.startswith("GIT_")})
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_it_runs_from_any_folder(tmp_path, source, package):
    target = tmp_path / "installed"
    expected = files(source / "reportgen")
    pip("install", package(source), "--target", target, "--no-compile")
    assert files(target / "reportgen") == expected
    # -S skips the .pth files, through which an editable install would supply what the package lacks.
    paths = os.pathsep.join([str(target), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    line = sys.executable, "-S", target / "bin" / "reportgen", "run", CONFIGS / "pima.yaml"
    call(*line, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    assert "69.3%" in (tmp_path / "reports" / "pima.html").read_text("utf-8")
