"""Times reportgen alone: each feature small and large, each shape of input, the limits, and reading."""

from benchmarks import measure
from benchmarks.cases import API, COMMAND, FEATURES, LIMITS, REFERENCE, SHAPES, Jobs
from benchmarks.measure import SESSION, Job, Results, module, multiple, ratio, size, verdict
from benchmarks.tables import Table

READING_ROWS = (1_000_000, 10_000_000)
READING_RATIO = 1.5  # the target, against pandas
_RSS = "Memory is the peak of the largest process (RSS)."


def features() -> bool:
    results = Results(
        "Each feature", "Case", "Rows", "Command", "Python API", "scikit-learn", "Memory", "Page"
    )
    for name in SESSION.chosen(FEATURES):
        case = FEATURES[name]
        counts = sorted({min(count, SESSION.most_rows) for count in case.sizes})
        by_size = [case.jobs(f"{name}-{count}", count) for count in counts]
        every = [job for jobs in by_size for job in jobs.values()]
        measure.alternate(every, SESSION.runs or 1)
        sizes = " / ".join(f"{count:,}" for count in counts if count)
        times = [_times(by_size, way) for way in (COMMAND, API, REFERENCE)]
        largest = by_size[-1][COMMAND]
        results.row([f"`{name}`", sizes, *times, size(largest.rss), _page(largest)], every)
    return results.close(
        "At a small and a large size; memory and page are the command's, at the larger. For `site`, the size "
        "is in reports. The API is timed from `import reportgen` to the saved page, with the DataFrame in "
        f"memory. scikit-learn's `cross_validate` has no holdout and no report. {_RSS}"
    )


def shapes() -> bool:
    results = Results("Each shape of input", "Case", "Rows", "Command", "Python API", "Memory")
    for name in SESSION.chosen(SHAPES):
        rows = SHAPES[name].sizes[-1]
        jobs = SHAPES[name].jobs(name, rows)
        measure.alternate(list(jobs.values()), SESSION.runs or 1)
        times = [_times([jobs], way) for way in (COMMAND, API)]
        results.row([f"`{name}`", f"{rows:,}", *times, size(next(iter(jobs.values())).rss)], jobs.values())
    return results.close(f"`arrays` go to `from_predictions`. {_RSS}")


def limits() -> bool:
    results = Results("Large jobs", "Case", "Rows", "Time", "Memory", "Page", "Target")
    for name in SESSION.chosen(LIMITS):
        case = LIMITS[name]
        job = case.jobs(name, case.sizes[-1])[COMMAND]
        measure.alternate([job], SESSION.runs or 1)
        job.measure_memory()
        memory = job.pss if job.seconds else None
        targets = [
            case.seconds and verdict(f"{case.seconds} s", job.seconds, case.seconds),
            case.memory and verdict(size(case.memory), memory, case.memory),
            case.page and verdict(f"a page of {size(case.page)}", job.output_bytes, case.page),
        ]
        cells = [f"`{name}`", f"{case.sizes[-1]:,}", job.time_cell(), size(memory), _page(job)]
        results.row([*cells, "; ".join(filter(None, targets))], [job])
    return results.close(
        "The review and `1000-inspected` have a reference of as many rows, and twelve months. "
        "`longest-lists` has as many thresholds, gates, bands, prevalences, examples and folds as are "
        "allowed. Memory is the peak of all processes together (PSS)."
    )


def reading() -> bool:
    results = Results("Reading a CSV", "Rows", "reportgen", "pandas.read_csv", "Ratio", "Target")
    table = Table()
    for rows in READING_ROWS if SESSION.chosen(["csv"]) else ():
        config = measure.write_config(f"reading-{rows}", table.config(rows))
        ours = Job(module("probes", "load_predictions", config), times_itself=True)
        bare = Job(module("probes", "read_csv", table.file(rows)), times_itself=True)
        measure.alternate([ours, bare], SESSION.runs or 1)
        cost = ratio(ours.seconds, bare.seconds)
        target = verdict(f"{READING_RATIO}x", cost, READING_RATIO)
        results.row([f"{rows:,}", ours.time_cell(), bare.time_cell(), multiple(cost), target], [ours, bare])
    return results.close("Imports are left out. reportgen's time includes its checks and label coding.")


def _times(by_size: list[Jobs], way: str) -> str:
    return " / ".join(jobs[way].time_cell() for jobs in by_size if way in jobs)


def _page(job: Job) -> str:
    return size(job.output_bytes) if job.output and job.output.suffix == ".html" else ""
