import os
from contextlib import suppress

from reportgen.command import terminal

from .processes import finish, needs_fork, start
from .samples import project

# Progress shows at once. The first config waits until its step is shown; the second is done before its turn.
PATCH = """
    from reportgen import progress
    from reportgen.command import terminal
    terminal.PATIENCE = 0

    def wait_for(name):
        while not Path(name).exists(): time.sleep(0.01)

    def before(config):
        progress.announce(f"Working on [{config.stem}]", 0.25)
        if config.stem == "a": wait_for("shown")

    def show(self, step, done=None, show=terminal.ProgressDisplay.show):
        show(self, step, done)
        if step.startswith("Working"): Path("shown").touch()
        if step.startswith("Drawing"): wait_for("evaluated")
    terminal.ProgressDisplay.show = show

    def evaluate_each(send, configs, trust, evaluate=reportgen.command.run._evaluate_each):
        evaluate(send, configs, trust)
        Path("evaluated").touch()
    reportgen.command.run._evaluate_each = evaluate_each
"""


def configs(folder):
    return [project(folder / f"{name}.yaml", title=f"Report {name}") for name in "ab"]


@needs_fork
def test_a_log_gets_a_line_for_each_step_but_none_that_is_over(tmp_path):
    status, errors = finish(start(PATCH, *configs(tmp_path), cwd=tmp_path))
    assert status == 0
    assert errors.count("Working on [a]…\n") == 1 and errors.endswith("Drawing the page…\n" * 2)
    assert "[b]" not in errors and "\x1b" not in errors


@needs_fork
def test_a_terminal_gets_a_bar_that_is_wiped_before_the_summary(tmp_path):
    screen, line = os.openpty()
    environment = {"TERM": "xterm", "COLUMNS": "100", "PYTHONUTF8": "1", "HOME": os.path.expanduser("~")}
    process = start(PATCH, *configs(tmp_path), cwd=tmp_path, stdout=line, stderr=line, env=environment)
    os.close(line)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:  # the error is the end of the output
        while chunk := file.read(4096):
            shown += chunk
    assert finish(process)[0] == 0
    assert b"Working on [a]" in shown and b"25%" in shown and b"[b]" not in shown
    assert b"\x1b[2KReport a\r\n" in shown and b"\x1b[2KReport b\r\n" in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")  # the cursor is back


def test_a_short_or_quiet_run_shows_none(monkeypatch, capsys):
    for patience, quiet in ((1e9, False), (0, True)):
        monkeypatch.setattr(terminal, "PATIENCE", patience)
        terminal.ProgressDisplay(quiet).show("Reading")
    assert capsys.readouterr() == ("", "")
