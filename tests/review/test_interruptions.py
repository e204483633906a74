import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil
import pytest

from reportgen.command.failures import ChildError
from reportgen.command.workers import Child

from .processes import finish, needs_fork, start, wait_until
from .samples import project

pytestmark = needs_fork

STALLED = """
    def before(config):
        import subprocess
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"])  # as n_jobs starts workers
        Path("stalled").touch()
        time.sleep(200)
"""
STALLED_WRITING = """
    def fsync(file, written=[]):
        written.append(file)
        if len(written) == 2:
            Path("stalled").touch()
            time.sleep(200)
    os.fsync = fsync
"""


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("patch", [STALLED, STALLED_WRITING], ids=["evaluating", "writing"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_earlier_outputs_whole_and_no_process(tmp_path, patch, stop):
    outputs = [tmp_path / "r.html", tmp_path / "r.json"]
    for path in outputs:
        path.write_text("earlier")
    patch += "    signal.signal(signal.SIGINT, signal.default_int_handler)"  # a background job ignores it
    arguments = project(tmp_path / "c.yaml"), "-o", outputs[0], "--json", outputs[1], "--quiet"
    process = start(patch, *arguments, cwd=tmp_path, start_new_session=True)
    wait_until((tmp_path / "stalled").exists)
    family = psutil.Process(process.pid).children(recursive=True)
    try:
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        status, errors = finish(process)
        wait_until(lambda: not any(map(running, family)))
    finally:
        for member in filter(running, family):
            member.kill()
    assert [path.read_text() for path in outputs] == ["earlier", "earlier"]
    if stop == signal.SIGINT:
        assert (status, errors.strip()) == (130, "Stopped. No output is left half written.")
        assert not list(tmp_path.glob(".*"))


def test_a_dead_child_is_noticed_where_polling_its_pipe_raises(monkeypatch):
    def poll(self, seconds):
        raise BrokenPipeError

    with Child(lambda send: os._exit(5)) as child, pytest.raises(ChildError, match="status 5"):
        monkeypatch.setattr(Connection, "poll", poll)
        assert child.ready(0)
        child.receive()
