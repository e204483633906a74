"""Races reportgen against its peers, each a whole process from CSV to HTML."""

from dataclasses import dataclass

from benchmarks import measure
from benchmarks.cases import COMMAND, Jobs, Report, whole_review
from benchmarks.environments import PEERS, peer_python
from benchmarks.measure import OUTPUTS, SESSION, Job, multiple, ratio, size, verdict
from benchmarks.tables import Table

OURS = "reportgen"
CONTENDER = 1.5  # a peer within this multiple of the fastest peer's first run is repeated…
QUICK = 10.0  # …if it takes fewer seconds than this
PATIENCE = 15.0  # seconds; the slowest peers need minutes on ten million rows
_TITLES = {
    "script": "Plain script",
    "sklearn_evaluation": "sklearn-evaluation",
    "deepchecks": "deepchecks",
    "evidently": "Evidently",
}


@dataclass(frozen=True)
class Race:
    title: str
    report: Report
    rows: int
    speedup: int  # the target, against the fastest peer
    memory: float | None = None  # the target, in bytes
    peers: tuple[str, ...] = tuple(PEERS)


RACES = {
    "1k": Race("1,000 rows", Report(), 1_000, 3),
    "1m": Race("1M rows", Report(), 1_000_000, 4),
    "10m": Race("10M rows", Report(), 10_000_000, 10, 1e9),
    "10m-distinct": Race("10M rows, every score distinct", Report(Table("distinct")), 10_000_000, 5, 1e9),
    "10-classes": Race("100,000 rows, 10 classes", Report(Table("classes", 10)), 100_000, 4),
    "100-classes": Race("50,000 rows, 100 classes", Report(Table("classes", 100)), 50_000, 5),
    "review": Race("A whole review", whole_review(11), 500_000, 10, 1e9, peers=("evidently",)),
}


def races() -> bool:
    titles = [_TITLES[peer] for peer in SESSION.peers]
    results = measure.Results(
        "Beside other tools", "Input", OURS, *titles, "Speed-up", "Our memory", "Our page", "Target"
    )
    names = SESSION.chosen(RACES)
    if names:
        measure.alternate(list(_jobs("1k").values()), 1)  # fills the peers' font and disk caches
    for name in names:
        race, jobs = RACES[name], _jobs(name)
        _run(jobs)
        ours, fastest = jobs[OURS], _fastest_peer(jobs)
        targets = [verdict(f"{race.speedup}x", ours.seconds, ratio(fastest, race.speedup))]
        if race.memory:
            targets.append(verdict(size(race.memory), ours.pss if ours.seconds else None, race.memory))
        times = [_cell(jobs.get(tool), name == "review") for tool in (OURS, *SESSION.peers)]
        figures = [multiple(ratio(fastest, ours.seconds)), size(ours.pss), size(ours.output_bytes)]
        results.row([race.title, *times, *figures, "; ".join(targets)], jobs.values())
    return results.close(
        "The speed-up is over the fastest other tool. Times are medians of alternating runs; a tool that "
        f"takes over {QUICK:.0f} s, or over {CONTENDER} times the fastest other's time, runs once. Our "
        "memory is the peak of all processes together (PSS); beside a time it is the largest process's "
        "(RSS). The review is of 500,000 rows against a reference of 500,000, with twelve months and eleven "
        "inspected columns; there Evidently runs its classification and drift presets."
    )


def _jobs(name: str) -> Jobs:
    race = RACES[name]
    jobs = {OURS: race.report.jobs(name, race.rows)[COMMAND]}
    source, *further = (table.file(race.rows) for table in (race.report.table, *race.report.files.values()))
    for peer in SESSION.peers:
        if peer in race.peers:
            page = OUTPUTS / f"{name}-{peer}.html"
            command = measure.module(f"peers.{peer}", source, page, *further, python=peer_python(peer))
            jobs[peer] = Job(command, page)
    return jobs


def _fastest_peer(jobs: Jobs) -> float | None:
    return min((job.seconds for tool, job in jobs.items() if tool != OURS and job.seconds), default=None)


def _run(jobs: Jobs) -> None:
    for job in jobs.values():
        fastest = _fastest_peer(jobs)
        job.time(max(PATIENCE, fastest) if fastest else measure.TIME_LIMIT)
    cutoff = min(CONTENDER * (_fastest_peer(jobs) or 0), QUICK)
    contenders = [
        job for tool, job in jobs.items() if tool == OURS or (job.seconds and job.seconds <= cutoff)
    ]
    measure.alternate(contenders, (SESSION.runs or 5) - 1)
    jobs[OURS].measure_memory()


def _cell(job: Job | None, with_memory: bool) -> str:
    if job is None:
        return ""
    return f"{job.time_cell()} ({size(job.rss)})" if with_memory and job.seconds else job.time_cell()
