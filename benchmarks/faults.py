"""How often a report names a planted fault, and how often it objects to a sound model.

python -m benchmarks.faults [--scale X] [--only sound|planted] [--processes N] [--verbose]
"""

import argparse
import sys
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

import numpy as np

import reportgen
from benchmarks.fault_worlds import FAULTS, World, review

LEAST_NAMED, MOST_ALARMED = 0.90, 0.05
PLAIN_FACTS = {"few_events", "rows_dropped", "overfit", "disparity"}
KINDS = ("plain", "groups", "weights", "raw", "labels", "classes", "tags", "two models", "fitted")
SOUND = {  # and the draws of each
    **{World(rows, kind): 20 for rows in (200, 1000, 5000) for kind in KINDS},
    **{World(rows, "rare"): 20 for rows in (2000, 20_000)},
    **{World(50_000, kind): 3 for kind in (*KINDS, "rare")},
    World(1_000_000): 1,
    World(1_000_000, "rare"): 1,
}
FAULT_DRAWS = {5000: 2, 1500: 2}  # by rows, in each kind of world; the goal is for the larger
RARE_FACTOR = 6  # a world of rare events has this many times the rows


def objections(world, name, draw):
    """The alarms and cautions of one seeded review, with the fault of this name or with none."""
    random = np.random.default_rng([zlib.crc32(f"{world}{name}".encode()), draw])
    config, table, reference = review(world, random, FAULTS.get(name))
    findings = reportgen.evaluate(config, table, reference=reference).to_dict()["findings"]
    return [f for f in findings if f["severity"] != "note" and f["code"] not in PLAIN_FACTS]


def names(findings, fault):
    return any(f["code"] == fault.code and set(fault.columns) <= set(f["columns"]) for f in findings)


def print_table(header, rows):
    print(
        *(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)), "", sep="\n"
    )


def percent(share):
    return f"{100 * share:.1f}%"


def sound(run, scale, verbose):
    """Print the false alarms by check, size and kind, and say whether they meet the goal."""
    jobs = [(world, None, draw) for world, draws in SOUND.items() for draw in range(round(draws * scale))]
    reviews = [(job[0], findings) for job, findings in zip(jobs, run(objections, *zip(*jobs)))]
    by_code = Counter(code for _, findings in reviews for code in {f["code"] for f in findings})
    print_table(
        ["Check", "False alarms"], [(f"`{c}`", percent(n / len(jobs))) for c, n in by_code.most_common()]
    )
    rows = []
    for trait, label in (("rows", "{:,} rows"), ("kind", "{}")):
        for value in sorted({getattr(world, trait) for world in SOUND}):
            if alarmed := [bool(findings) for world, findings in reviews if getattr(world, trait) == value]:
                rows.append((label.format(value), len(alarmed), percent(fmean(alarmed))))
    overall = fmean(bool(findings) for _, findings in reviews)
    print_table(
        ["Sound models", "Reports", "With any objection"], [*rows, ("All", len(jobs), percent(overall))]
    )
    for world, findings in reviews if verbose else ():
        for finding in findings:
            print(f"{world}: {finding['code']}: {finding['text']}")
    return overall <= MOST_ALARMED


def planted(run, scale, verbose):
    """Print how often each fault is named with its columns, and say whether that meets the goal."""
    named = {(name, rows): _named(run, name, rows, scale, verbose) for name in FAULTS for rows in FAULT_DRAWS}
    named |= {("All", rows): [hit for name in FAULTS for hit in named[name, rows]] for rows in FAULT_DRAWS}
    checks = {name: f"`{fault.code}`" for name, fault in FAULTS.items()} | {"All": ""}
    print_table(
        ["Planted fault", "Check", *(f"Named in {rows:,} rows" for rows in FAULT_DRAWS)],
        [
            (name, check, *(f"{sum(named[name, rows])} of {len(named[name, rows])}" for rows in FAULT_DRAWS))
            for name, check in checks.items()
        ],
    )
    return fmean(named["All", max(FAULT_DRAWS)]) >= LEAST_NAMED


def _named(run, name, rows, scale, verbose):
    fault = FAULTS[name]
    jobs = [
        (World(rows * RARE_FACTOR if kind == "rare" else rows, kind), name, draw)
        for kind in fault.kinds
        for draw in range(max(round(FAULT_DRAWS[rows] * scale), 1))
    ]
    named = [names(findings, fault) for findings in run(objections, *zip(*jobs))]
    if verbose:
        for (world, *_), found in zip(jobs, named):
            if not found:
                print(f"Missed: {name}; {world}")
    return named


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of draws")
    parser.add_argument("--only", choices=["sound", "planted"])
    parser.add_argument("--processes", type=int)
    parser.add_argument("--verbose", action="store_true", help="list each false alarm and each miss")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.processes) as pool:
        run = partial(pool.map, chunksize=4)
        parts = [part for part in (sound, planted) if options.only in (None, part.__name__)]
        met = [part(run, options.scale, options.verbose) for part in parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
