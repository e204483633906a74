"""Races reportgen against its peers, each a whole process from CSV to HTML."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks import measure
from benchmarks.environments import PEERS, peer_python
from benchmarks.measure import OUTPUTS, Job, multiple, ratio, size, under, verdict
from benchmarks.tables import Table

OURS = "reportgen"
CONTENDER = 1.5  # a peer within this multiple of the fastest peer's first run is repeated
PATIENCE = 20.0  # seconds; the slowest peers need minutes on ten million rows


@dataclass(frozen=True)
class Race:
    table: Table
    rows: int
    speedup: int  # the target, against the fastest peer
    memory: float | None = None  # the target, in bytes


RACES = {
    "1k": Race(Table(), 1_000, 2),
    "1m": Race(Table(), 1_000_000, 2),
    "10m": Race(Table(), 10_000_000, 5, 1e9),
    "10m-distinct": Race(Table("distinct"), 10_000_000, 5, 1e9),
    "100k-10-classes": Race(Table("classes", 10), 100_000, 2),
    "50k-100-classes": Race(Table("classes", 100), 50_000, 2),
}


def _jobs(name: str, tools: Sequence[str]) -> dict[str, Job]:
    race, jobs = RACES[name], {}
    for tool in tools:
        if tool == OURS:
            jobs[tool] = measure.run_job(measure.write_config(name, race.table.config(race.rows)))
        else:
            page = OUTPUTS / f"{name}-{tool}.html"
            source = race.table.file(race.rows)
            jobs[tool] = Job(measure.module(f"peers.{tool}", source, page, python=peer_python(tool)), page)
    return jobs


def _fastest_peer(jobs: dict[str, Job]) -> float | None:
    return min((job.seconds for tool, job in jobs.items() if tool != OURS and job.seconds), default=None)


def _run(jobs: dict[str, Job], runs: int, patience: float) -> None:
    for tool, job in jobs.items():
        fastest = _fastest_peer(jobs)
        job.time(max(patience, CONTENDER * fastest) if fastest and tool != OURS else measure.TIME_LIMIT)
    cutoff = CONTENDER * (_fastest_peer(jobs) or 0)
    contenders = [job for tool, job in jobs.items() if tool == OURS or under(job.seconds, cutoff)]
    measure.alternate(contenders, runs - 1)
    for job in contenders:
        job.measure_memory()


def _target(race: Race, job: Job, fastest: float | None) -> str:
    verdicts = []
    if fastest:
        verdicts.append(verdict(f"{race.speedup}x", under(job.seconds, fastest / race.speedup)))
    if race.memory:
        verdicts.append(verdict(f"under {size(race.memory)}", under(job.pss, race.memory)))
    return "; ".join(verdicts)


def _memory(job: Job) -> str:
    if job.seconds is None:
        return ""
    return size(job.pss) if job.pss else f"{size(job.rss)} (RSS)"


def main(arguments: Sequence[str] | None = None) -> bool:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.race", description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=RACES, default=list(RACES))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="none: reportgen only")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each contender (%(default)s)")
    parser.add_argument(
        "--patience",
        type=float,
        default=PATIENCE,
        help="seconds until a losing peer is stopped (%(default)s)",
    )
    options = parser.parse_args(arguments)
    tools = [OURS, *options.peers]
    measure.prepare()
    races = {name: _jobs(name, tools) for name in options.cases}
    measure.alternate(list(_jobs("1k", tools).values()), 1)  # fills the font and disk caches

    results = measure.Results(
        "Against peers", "Input", "Tool", "Median time", "Runs", "Peak memory", "Page", "Speed-up", "Target"
    )
    for name, jobs in races.items():
        _run(jobs, options.runs, options.patience)
        fastest = _fastest_peer(jobs)
        for tool, job in jobs.items():
            cells = [name, tool, job.time_cell(), str(len(job.times)), _memory(job), size(job.output_bytes)]
            target = _target(RACES[name], job, fastest) if tool == OURS else ""
            results.row([*cells, multiple(ratio(fastest, job.seconds)), target], [job])
    return results.close(
        "Speed-up is the fastest peer's time over the tool's. Memory is the peak of the process tree's "
        f"summed PSS, from a separate run. A peer over {CONTENDER}x the fastest one's time runs once, and "
        "shows that run's peak RSS. deepchecks samples a million rows at most; the others use them all."
    )


if __name__ == "__main__":
    sys.exit(not main())
