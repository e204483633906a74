"""Times reportgen alone: each feature small and large, growth with the rows, and reading a CSV."""

import argparse
import sys
from collections.abc import Sequence

from benchmarks import measure
from benchmarks.cases import API, CASES, COMMAND, REFERENCE
from benchmarks.measure import Job, Results, module, multiple, ratio, size, under, verdict
from benchmarks.tables import Table

GROWTH_ROWS = (100_000, 1_000_000, 10_000_000)
GROWTH_CASES = ("csv", "weights", "groups", "threshold-rules", "2-models-20-slices", "join", "multilabel")
GROWTH_TIME, GROWTH_MEMORY = 12, 10  # the targets, for ten times the rows
READING_ROWS = GROWTH_ROWS[1:]
READING_RATIO = 1.5  # the target, against pandas


def features(names: Sequence[str], sizes: slice, runs: int) -> bool:
    results = Results(
        "Features", "Case", "Size", "Command", "API", "scikit-learn", "Peak memory", "Page", "Target"
    )
    for name in names:
        case = CASES[name]
        for count in case.sizes[sizes]:
            jobs = case.jobs(f"{name}-{count}", count)
            measure.alternate(list(jobs.values()), runs)
            command, target = jobs[COMMAND], ""
            if count == case.sizes[-1]:
                command.measure_memory()
            if case.limits:
                seconds, memory = case.limits
                met = under(command.seconds, seconds) and under(command.pss, memory)
                target = verdict(f"{seconds} s and {size(memory)}", met)
            times = [jobs[way].time_cell() if way in jobs else "" for way in (COMMAND, API, REFERENCE)]
            page = command.output_bytes if command.output and command.output.suffix == ".html" else None
            cells = [name, f"{count:,}" if count else "", *times, size(command.pss), size(page), target]
            results.row(cells, jobs.values())
    return results.close(
        "Size is in rows (reports, for `site`). The command and scikit-learn's `cross_validate` are whole "
        "processes. The API is timed from `import reportgen` to the saved page, with the DataFrame already "
        "in memory. Memory is the command's, at the larger size."
    )


def growth(runs: int) -> bool:
    results = Results("Growth", "Case", "Rows", "Time", "Peak memory", "Time grew", "Memory grew", "Target")
    for name in GROWTH_CASES:
        before = None
        for rows in GROWTH_ROWS[name != "csv" :]:
            job = CASES[name].jobs(f"growth-{name}-{rows}", rows)[COMMAND]
            measure.alternate([job], runs)
            job.measure_memory()
            grew = ["", "", ""]
            if before:
                time, memory = ratio(job.seconds, before.seconds), ratio(job.pss, before.pss)
                met = under(time, GROWTH_TIME) and under(memory, GROWTH_MEMORY)
                grew = [
                    multiple(time),
                    multiple(memory),
                    verdict(f"{GROWTH_TIME}x and {GROWTH_MEMORY}x", met),
                ]
            results.row([name, f"{rows:,}", job.time_cell(), size(job.pss), *grew], [job])
            before = job
    return results.close("Each row is compared with the one above it.")


def reading(runs: int) -> bool:
    results = Results("Reading a CSV", "Case", "Rows", "reportgen", "pandas.read_csv", "Ratio", "Target")
    table = Table()
    for rows in READING_ROWS:
        config = measure.write_config(f"reading-{rows}", table.config(rows))
        ours = Job(module("probes", "load_predictions", config), times_itself=True)
        bare = Job(module("probes", "read_csv", table.file(rows)), times_itself=True)
        measure.alternate([ours, bare], runs)
        cost = ratio(ours.seconds, bare.seconds)
        target = verdict(f"{READING_RATIO}x at most", under(cost, READING_RATIO))
        cells = ["csv", f"{rows:,}", ours.time_cell(), bare.time_cell(), multiple(cost), target]
        results.row(cells, [ours, bare])
    return results.close("Imports are left out. reportgen's time includes its checks and label coding.")


STUDIES = {"growth": growth, "reading": reading}
SIZES = {"small": slice(1), "large": slice(-1, None), "both": slice(None)}


def main(arguments: Sequence[str] | None = None) -> bool:
    names = [*CASES, *STUDIES]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument(
        "--cases", nargs="+", choices=names, default=names, metavar="CASE", help="%(choices)s"
    )
    parser.add_argument("--size", choices=SIZES, default="both")
    parser.add_argument("--runs", type=int, default=1, help="timed runs, for a median (%(default)s)")
    options = parser.parse_args(arguments)
    measure.prepare()
    CASES["csv"].jobs("warm-up", 1_000)[COMMAND].time()  # fills the font and disk caches
    cases = [name for name in options.cases if name in CASES]
    passed = [features(cases, SIZES[options.size], options.runs)] if cases else []
    passed += [study(options.runs) for name, study in STUDIES.items() if name in options.cases]
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
