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
def _timed(name: str, rows: int) -> Job:
    """The plain report runs more often, since every ratio rests on it."""
    job = CASES[name].jobs(f"{name}-{rows}", rows)[COMMAND]
    measure.alternate([job], SESSION.runs or (5 if name == "csv" else 1))
    return job


def targets() -> bool:
    results = Results("Over the plain report", "Case", "10M rows", "Plain report", "Ratio", "Target")
    for name in SESSION.chosen(OVER_PLAIN):
        plain, job = _timed("csv", ROWS), _timed(name, ROWS)
        cost = ratio(job.seconds, plain.seconds)
        target = verdict(f"{OVER_PLAIN[name]}x", cost, OVER_PLAIN[name])
        results.row([f"`{name}`", job.time_cell(), plain.time_cell(), multiple(cost), target], [job, plain])
    return results.close(
        "Each CSV holds only the columns that are used. `groups` and `join` have integer ids."
    )


def growth() -> bool:
    results = Results(
        "How cost grows", "Case", "1M rows", "10M rows", "Time grew", "Memory", "Memory grew", "Target"
    )
    for name in SESSION.chosen(GROWING):
        small, large = _timed(name, LARGE), _timed(name, ROWS)
        grew = ratio(large.seconds, small.seconds)
        times = [small.time_cell(), large.time_cell(), multiple(grew)]
        memory = [size(large.rss), multiple(ratio(large.rss, small.rss))]
        results.row([f"`{name}`", *times, *memory, verdict(f"{GROWTH}x", grew, GROWTH)], [small, large])
    return results.close("Memory is the peak of the largest process (RSS), at 10M rows.")
