import filecmp
import getpass
import os
import re
import shutil
import socket
from functools import partial

import numpy as np
import pytest

from tests.support import calibrated, command

from .processes import finish, start
from .samples import project

ELSEWHERE = {
    "TZ": "Pacific/Chatham",
    "PYTHONHASHSEED": "2",
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
    "SOURCE_DATE_EPOCH": "1",
}
STYLE = "font.family: serif\nfont.size: 30\nlines.linewidth: 9\ntext.usetex: True\nsavefig.dpi: 20\n"
LATER_ON_ONE_CORE = """
    time.time = lambda now=time.time: now() + 4e8
    os.sched_getaffinity = lambda _: {0}
"""


def outputs(folder):
    return (
        "-o",
        folder / "r.html",
        "--json",
        folder / "r.json",
        "--markdown",
        folder / "r.md",
        "--figures",
        folder,
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_same_inputs_give_the_same_bytes(tmp_path):
    columns = calibrated(400) | {
        "région": np.resize(["北", "sud", "est"], 400),
        "g": [f"p{n // 2}" for n in range(400)],
    }
    project(
        tmp_path / "here" / "c.yaml",
        columns,
        title="Évaluation",
        dataset={"path": "c.csv", "target": "y", "group": "g"},
        model={"score": "s"},
        thresholds=[{"maximize": "f1"}],
        slices=["région"],
        examples=3,
    )
    moved = shutil.copytree(tmp_path / "here", tmp_path / "far" / "a way", copy_function=shutil.copyfile)
    (tmp_path / "matplotlibrc").write_text(STYLE)
    first = start(
        "",
        "c.yaml",
        *outputs(tmp_path / "1"),
        cwd=tmp_path / "here",
        env=os.environ | {"PYTHONHASHSEED": "1"},
    )
    second = start(
        LATER_ON_ONE_CORE,
        moved / "c.yaml",
        *outputs(tmp_path / "2"),
        cwd=tmp_path,
        env=os.environ | ELSEWHERE,
    )
    assert (finish(first)[0], finish(second)[0]) == (0, 0)
    one, two = contents(tmp_path / "1"), contents(tmp_path / "2")
    assert len(one) > 5 and one.keys() == two.keys()
    assert [name for name in one if one[name] != two[name]] == []


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="a process cannot be held to one core here")
def test_a_fit_is_the_same_on_any_number_of_cores(tmp_path):
    config = "dataset: {path: 'sklearn:digits', target: target}\nmodel: {estimator: logistic_regression}"
    (tmp_path / "c.yaml").write_text(config)
    cores, environment = os.sched_getaffinity(0), {k: v for k, v in os.environ.items() if "_THREADS" not in k}
    for name, allowed in (("all", cores), ("one", {min(cores)})):
        confine = partial(os.sched_setaffinity, 0, allowed)
        command("run", "c.yaml", "-o", name, cwd=tmp_path, env=environment, preexec_fn=confine)
    assert filecmp.cmp(tmp_path / "all", tmp_path / "one", shallow=False)


def test_no_output_tells_where_it_was_made(tmp_path):
    home = tmp_path / "homes" / "jdoe"
    project(home / "rows.yaml", calibrated(100) | {"id": range(100), "fold": [1, 2] * 50})
    config = project(
        tmp_path / "work" / "secret-project" / "c.yaml",
        dataset={"path": str(home / "rows.csv"), "target": "y", "id": "id"},
        model={"score": "s", "path": "~/row*.csv"},
        cross_validation={"path": "../../homes/jdoe/rows.csv", "fold": "fold"},
    )
    done = command(
        "run", config, *outputs(tmp_path / "out"), cwd=tmp_path, env=os.environ | {"HOME": str(home)}
    )
    assert done.returncode == 0, done.stderr
    private = [tmp_path.name, "jdoe", "secret-project", "site-packages"]
    private += [
        name for name in (socket.gethostname(), getpass.getuser()) if len(name) > 8
    ]  # or it may be a word
    for name, content in contents(tmp_path / "out").items():
        assert not re.search(
            "|".join(map(re.escape, private)).encode(), re.sub(rb"[\w+/]{200,}", b"", content)
        ), name
    assert b"rows.csv" in (tmp_path / "out" / "r.html").read_bytes()
