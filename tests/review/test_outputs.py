import os
from pathlib import Path

import pytest

from reportgen import ReportgenError
from reportgen.command.destinations import destinations
from reportgen.outputs import refuse_inputs, write_all


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pages(configs):
    return [paths["page"].stem for paths in destinations(list(map(Path, configs.split())), {}).values()]


@pytest.mark.parametrize(
    ("configs", "expected"),
    [
        ("a.yaml x/b.yaml", "a b"),
        ("x/c.yaml y/c.yaml", "x-c y-c"),
        ("c.yaml x/c.yaml", "c x-c"),
        ("top/x/m/c.yaml top/y/m/c.yaml", "x-m-c y-m-c"),
        ("c.yaml c.yml C.yaml", "c c-2 C-3"),
        ("x/c.yaml y/c.yaml x-c.yaml", "x-c y-c x-c-2"),
        ("c.yaml ./c.yaml x/../c.yaml", "c"),
        ("model.v1.yaml model.v2.yaml", "model.v1 model.v2"),
    ],
)
def test_each_config_gets_a_name_of_its_own_wherever_the_project_is(configs, expected):
    assert pages(configs) == expected.split()


def test_links_to_one_config_are_different_configs_since_each_reads_its_own_folder():
    Path("common.yaml").touch()
    for folder in "xy":
        os.mkdir(folder)
        Path(folder, "c.yaml").symlink_to("../common.yaml")
    assert pages("x/c.yaml y/c.yaml") == ["x-c", "y-c"]


def test_options_name_files_for_one_config_and_folders_for_several():
    os.mkdir("here")
    a, b, wanted = (
        Path("a.yaml"),
        Path("b.yaml"),
        {"page": "out", "json": "here", "markdown": "new/", "figures": "f"},
    )
    assert list(destinations([a], wanted)[a].values()) == list(
        map(Path, ["out", "here/a.json", "new/a.md", "f"])
    )
    assert list(destinations([a, b], wanted)[b].values()) == list(
        map(Path, ["out/b.html", "here/b.json", "new/b.md", "f/b"])
    )


def test_an_input_is_known_under_any_name():
    data = Path("data.csv")
    data.touch()
    Path("soft").symlink_to(data)
    Path("hard").hardlink_to(data)
    for name in ("soft", "hard", data.resolve()):
        with pytest.raises(ReportgenError, match="one of the inputs"):
            refuse_inputs([Path(name)], [data])
    refuse_inputs([Path("new")], [data, Path("gone")])


@pytest.mark.parametrize("unwritable", ["folder", "earlier/below", "x" * 300])
def test_one_unwritable_output_leaves_the_others_as_they_were(unwritable):
    os.mkdir("folder")
    Path("earlier").write_text("earlier")
    with pytest.raises(ReportgenError):
        write_all({Path("earlier"): "new", Path(unwritable): "new"})
    assert (sorted(os.listdir()), Path("earlier").read_text()) == (["earlier", "folder"], "earlier")


def test_a_replaced_file_keeps_its_link_and_its_permissions():
    real, link = Path("real"), Path("link")
    real.touch(0o600)
    link.symlink_to(real)
    write_all({link: "é\n"})
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"\xc3\xa9\n", 0o600)


def test_a_pipe_is_written_to():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_all({Path("pipe"): "text"})
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_files_are_told_apart_where_the_system_numbers_them_all_0(monkeypatch):
    def unnumbered(file, stat=os.stat, **options):
        mode, _, *rest = stat(file, **options)
        return os.stat_result((mode, 0, *rest))

    data, page = Path("data.csv"), Path("page.html")
    data.touch()
    page.write_text("earlier")
    monkeypatch.setattr(os, "stat", unnumbered)
    refuse_inputs([page], [data])
    write_all({page: "new"})
    assert page.read_text() == "new"
    with pytest.raises(ReportgenError, match="one of the inputs"):
        refuse_inputs([data.resolve()], [data])
