"""Simulate the intervals and tests, print a table for each kind of setting, and exit with 1 on a miss."""

import argparse
import csv
import math
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from statistics import fmean

from . import KINDS
from .kind import Cell, confirmed

HEADER = ["Figure", "Measure", "Given", "Mean", "Worst", "Worst, outside the bar"]


def percent(rate):
    return "" if rate is None else f"{100 * rate:.1f}"


def summary(kind, cells):
    """One figure's table row, and whether it meets the bar. A rate counts by the draws behind it."""
    figure, measure = cells[0].figure, cells[0].measure
    judged = [cell for cell in cells if cell.judged and cell.given]
    mean = fmean([cell.rate for cell in judged], [cell.given for cell in judged]) if judged else None
    met = not any(cell.misses for cell in cells)
    if judged and measure in ("interval", "difference"):
        met &= kind.mean_coverage[0] <= mean <= kind.mean_coverage[1]
    worst = max if measure == "false alarm" else min
    often = [cell for cell in cells if 2 * cell.given >= cell.draws]
    worsts = [worst((c.rate for c in often if c.judged == side), default=None) for side in (True, False)]
    given = fmean(cell.given / cell.draws for cell in cells)
    return [figure if met else f"{figure} (misses)", measure, *map(percent, (given, mean, *worsts))], met


def report(kind, cells, draws):
    """Print a kind's table, and say whether every figure meets the bar."""
    figures = defaultdict(list)
    for cell in cells:
        figures[cell.measure, cell.figure].append(cell)
    rows, met = zip(*(summary(kind, own) for own in figures.values()))
    error = 100 * math.sqrt(0.95 * 0.05 / draws)
    print(f"{kind.name}: {draws:,} draws of each setting, for a standard error of {error:.1f} points\n")
    print(*(f"| {' | '.join(row)} |" for row in (HEADER, ["---"] * len(HEADER), *rows)), "", sep="\n")
    for cell in cells:
        if cell.misses:
            print(f"Misses: {cell.figure} {cell.measure}, {percent(cell.rate)}% in {cell.setting}")
    return all(met)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("--only", choices=[kind.name for kind in KINDS], action="append", help="run one kind")
    parser.add_argument("--draws", type=int, help="of each setting; by default, each kind's own number")
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    parser.add_argument("--cells", metavar="FILE", help="write every setting's rate to this CSV file")
    options = parser.parse_args()
    all_cells, met = [], True
    with ProcessPoolExecutor(options.processes) as pool:
        for kind in KINDS:
            if options.only and kind.name not in options.only:
                continue
            draws = options.draws or kind.draws
            found = pool.map(confirmed, repeat(kind), [*kind.settings, *kind.unjudged], repeat(draws))
            cells = [cell for own in found for cell in own]
            met &= report(kind, cells, draws)
            all_cells += cells
    if options.cells:
        with open(options.cells, "w", newline="") as file:
            csv.writer(file).writerows([Cell._fields, *all_cells])
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
