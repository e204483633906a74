"""Ten million rows: what a feature costs over the plain report, and over a tenth of the rows."""

from functools import cache

from benchmarks import measure
from benchmarks.cases import CASES, COMMAND, LARGE
from benchmarks.measure import SESSION, Job, Results, multiple, ratio, size, verdict

ROWS = 10 * LARGE
OVER_PLAIN = {  # the targets
    "threshold-rule": 2,
    "weights": 2.5,
    "groups": 3,
    "text-groups": 3,
    "join": 3,
    "2-models-20-slices": 4,
    "multilabel": 8,
}
GROWING = (
    "csv",
    *OVER_PLAIN,
    *("text-join", "reference", "periods", "inspect", "fairness", "budgets-and-amounts", "accept"),
    *("grades", "invalid-answers", "separated-tags"),
)
GROWTH = 12  # the target, for ten times the rows


@cache
def _job(name: str, rows: int) -> Job:
    return CASES[name].jobs(f"{name}-{rows}", rows)[COMMAND]


def targets() -> bool:
    results = Results("Over the plain report", "Case", "10M rows", "Plain report", "Ratio", "Target")
    if names := SESSION.chosen(OVER_PLAIN):
        measure.alternate([_job(name, ROWS) for name in ("csv", *names)], SESSION.runs or 5)
    for name in names:
        plain, job = _job("csv", ROWS), _job(name, ROWS)
        cost = ratio(job.seconds, plain.seconds)
        target = verdict(f"{OVER_PLAIN[name]}x", cost, OVER_PLAIN[name])
        results.row([f"`{name}`", job.time_cell(), plain.time_cell(), multiple(cost), target], [job, plain])
    return results.close(
        "Times are medians of alternating runs. Each CSV holds only the columns that are used. `groups` and "
        "`join` have integer ids."
    )


def growth() -> bool:
    results = Results(
        "How cost grows", "Case", "1M rows", "10M rows", "Time grew", "Memory", "Memory grew", "Target"
    )
    for name in SESSION.chosen(GROWING):
        small, large = _job(name, LARGE), _job(name, ROWS)
        measure.alternate([job for job in (small, large) if not job.times], SESSION.runs or 1)
        grew = ratio(large.seconds, small.seconds)
        times = [small.time_cell(), large.time_cell(), multiple(grew)]
        memory = [size(large.rss), multiple(ratio(large.rss, small.rss))]
        results.row([f"`{name}`", *times, *memory, verdict(f"{GROWTH}x", grew, GROWTH)], [small, large])
    return results.close("Memory is the peak of the largest process (RSS), at 10M rows.")
