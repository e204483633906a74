"""Times whole processes, measures their memory, and prints Markdown tables.

The measuring process imports no numpy, pandas or pyarrow: libraries that it shared with a measured
process would lower that one's PSS.
"""

import compileall
import json
import os
import platform
import shutil
import signal
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".bench"
OUTPUTS = CACHE / "out"
REPORTGEN = Path(sys.executable).with_name("reportgen")
TIME_LIMIT = 150.0
SAMPLE_SECONDS = 0.01
ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    # The peers' telemetry and version checks, off.
    "DO_NOT_TRACK": "1",
    "ITERATIVE_DO_NOT_TRACK": "1",
    "EVIDENTLY_DISABLE_TELEMETRY": "1",
    "DISABLE_DEEPCHECKS_ANONYMOUS_TELEMETRY": "1",
    "DISABLE_LATEST_VERSION_CHECK": "1",
    "PLOOMBER_STATS_ENABLED": "false",
    "PLOOMBER_VERSION_CHECK_DISABLED": "1",
    "PLOOMBER_HOME_DIR": str(CACHE),
}

Command = Sequence[str | Path]


@dataclass
class Session:
    """What the command line asks for."""

    cases: Sequence[str] | None = None
    peers: Sequence[str] = ()
    runs: int | None = None
    most_rows: int = sys.maxsize
    seconds_left: float = 0  # each job's time is taken from it

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.cases is None or name in self.cases]


SESSION = Session()


@dataclass
class Job:
    """A command and what has been measured of it. Once it has failed or been stopped it runs no more."""

    command: Command
    output: Path | None = None  # removed before each run, and must exist after it
    times_itself: bool = False  # it prints the seconds that count as its last line
    times: list[float] = field(default_factory=list)
    pss: int | None = None  # peak of the whole process tree, in bytes
    rss: int | None = None  # peak of its largest process, which costs no extra run
    output_bytes: int | None = None
    error: str | None = None
    stopped_after: float | None = None

    @property
    def seconds(self) -> float | None:
        return statistics.median(self.times) if self.times and self._runs_well else None

    @property
    def _runs_well(self) -> bool:
        return self.error is None and self.stopped_after is None

    def time(self, limit: float = TIME_LIMIT) -> None:
        if (seconds := self._run(limit, sample=False)) is not None:
            self.times.append(seconds)

    def measure_memory(self) -> None:
        """A run of its own, because sampling slows the process."""
        self._run(TIME_LIMIT, sample=True)

    def time_cell(self) -> str:
        if self.error:
            return "FAILED"
        if self.stopped_after:
            return f"over {self.stopped_after:.0f} s"
        return duration(self.seconds) or "not run"

    def _run(self, limit: float, sample: bool) -> float | None:
        if not self._runs_well or SESSION.seconds_left <= 0:
            return None
        limit = min(limit, SESSION.seconds_left)
        if self.output:
            shutil.rmtree(self.output, ignore_errors=True)
            self.output.unlink(missing_ok=True)
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
            start = time.perf_counter()
            try:
                process = subprocess.Popen(
                    self.command,
                    cwd=ROOT,
                    env=os.environ | ENVIRONMENT,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    start_new_session=True,
                )
            except OSError as error:
                self.error = f"{self.command[0]}: {error.strerror}"
                return None
            self._wait(process, limit, sample)
            seconds = time.perf_counter() - start
            SESSION.seconds_left -= seconds
            out.seek(0)
            err.seek(0)
            printed, complaint = out.read(), err.read().strip()
        if process.returncode and seconds >= limit:
            self.stopped_after = limit
        elif process.returncode:
            self.error = f"exit {process.returncode}: " + " ".join(
                map(str.strip, complaint.splitlines()[-3:])
            )
        elif self.output and not self.output.exists():
            self.error = f"did not write {self.output.name}"
        else:
            self.output_bytes = self.output.stat().st_size if self.output else None
            return float(printed.split()[-1]) if self.times_itself else seconds
        return None

    def _wait(self, process: subprocess.Popen[bytes], limit: float, sample: bool) -> None:
        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(limit, stop)
        timer.start()
        try:
            while not (ended := os.wait4(process.pid, os.WNOHANG if sample else 0))[0]:
                self.pss = max(self.pss or 0, _tree_pss(process.pid))
                time.sleep(SAMPLE_SECONDS)
        except KeyboardInterrupt:
            stop()
            raise
        finally:
            timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        self.rss = ended[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _tree_pss(pid: int) -> int:
    """PSS splits a shared page among its users, so forked workers are not counted twice."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)  # only Linux has PSS
    return total


def alternate(jobs: Sequence[Job], runs: int) -> None:
    """Times the jobs in turn, so that a drift in the machine's speed touches all alike."""
    for _ in range(runs):
        for job in jobs:
            job.time()


def module(name: str, *arguments: str | Path, python: str | Path = sys.executable) -> Command:
    return [python, "-m", f"benchmarks.{name}", *arguments]


def write_config(name: str, config: Mapping[str, object]) -> Path:
    path = OUTPUTS / f"{name}.yaml"
    path.write_text(json.dumps(config, indent=2), encoding="utf-8")  # JSON is YAML
    return path


def run_job(config: Path) -> Job:
    page = config.with_suffix(".html")
    return Job([REPORTGEN, "run", config, "-o", page, "--quiet"], page)


def prepare() -> None:
    """Compiles bytecode, as an install does and PYTHONDONTWRITEBYTECODE prevents; prints the hardware."""
    OUTPUTS.mkdir(parents=True, exist_ok=True)
    for folder in (ROOT / "reportgen", ROOT / "benchmarks", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2)
    processor = platform.machine()
    with suppress(OSError, StopIteration), open("/proc/cpuinfo") as lines:
        processor = next(line for line in lines if line.startswith("model name")).partition(":")[2].strip()
    print(
        f"Hardware: {processor}, {os.cpu_count()} cores, {size(psutil.virtual_memory().total)} of memory; "
        f"{platform.system()}, Python {platform.python_version()}.",
        flush=True,
    )


def duration(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.{3 if seconds < 1 else 2}f} s"


def size(count: float | None) -> str:
    if count is None:
        return ""
    if count >= 1e9:
        return f"{count / 1e9:.2f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e7 else f"{count / 1e3:,.0f} kB"


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


def multiple(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}x"


def verdict(target: str, value: float | None, limit: float | None) -> str:
    """The target is met if the value is at most the limit."""
    if value is None or limit is None:
        return f"{target}: NOT MEASURED"
    return f"{target}: {'met' if value <= limit else 'MISSED'}"


class Results:
    """A Markdown table printed a row at a time, with the reasons for its failures below it."""

    def __init__(self, title: str, *columns: str) -> None:
        self.failures: list[str] = []
        self._head = f"\n## {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}\n"

    def row(self, cells: Sequence[str], jobs: Iterable[Job] = ()) -> None:
        print(f"{self._head}| {' | '.join(cells)} |", flush=True)
        self._head = ""
        self.failures += [f"- {cells[0]}: {job.error}" for job in jobs if job.error]

    def close(self, note: str) -> bool:
        """Ends the table, and says whether nothing failed. A table without rows is left out."""
        if not self._head:
            print(f"\n{textwrap.fill(note, 110, break_on_hyphens=False)}", flush=True)
        if self.failures:
            print("\nFailures:", *self.failures, sep="\n", flush=True)
        return not self.failures
