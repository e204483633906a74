"""How often the 95% intervals cover the truth, and how often the tests fire when nothing is there.

python -m benchmarks.coverage [--draws N] [--task TASK] [--cells FILE]
"""

import argparse
import csv
import sys
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice, product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.coverage_draws import SEPARATION, Case, outcomes

DESIGNS = ("plain", "weights", "groups", "both")
SAMPLES = {  # rows, and the share of the rarest class
    "binary": list(product((50, 200, 2000), (0.5, 0.1))),
    "multiclass": [(200, 0.1)],
    "multilabel": [(200, 0.1)],
}
ENOUGH = 20  # expected rows in the rarest class, from which the bar applies
LEAST_COVERAGE, MEAN_COVERAGE, MOST_ALARMS = 0.91, (0.93, 0.97), 0.06


class Cell(NamedTuple):
    kind: str
    task: str
    name: str
    rows: int
    prevalence: float
    design: str
    models: str
    rate: float

    @property
    def judged(self):
        return self.rows * self.prevalence >= ENOUGH


def simulate(case, draws):
    random, seen = np.random.default_rng(zlib.crc32(repr(case).encode())), defaultdict(list)
    for tested in islice(cycle(SEPARATION), draws):
        for kind, name, models, happened in outcomes(case, random, tested):
            seen[kind, name, models].append(happened)
    return [
        Cell(kind, case.task, name, case.rows, case.prevalence, case.design, models, fmean(happened))
        for (kind, name, models), happened in seen.items()
    ]


def summary(cells):
    """One figure's table row, and whether it meets the bar."""
    rates = [cell.rate for cell in cells if cell.judged]
    by_design = [fmean(c.rate for c in cells if c.judged and c.design == design) for design in DESIGNS]
    test = cells[0].kind == "test"
    worst = max if test else min
    met = (
        max(rates) <= MOST_ALARMS
        if test
        else min(rates) >= LEAST_COVERAGE and MEAN_COVERAGE[0] <= fmean(rates) <= MEAN_COVERAGE[1]
    )
    few = worst((cell.rate for cell in cells if not cell.judged), default=None)
    shown = [
        "" if rate is None else f"{100 * rate:.1f}" for rate in (*by_design, fmean(rates), worst(rates), few)
    ]
    return [cells[0].task, cells[0].name + " (misses)" * (not met), *shown], met


def report(cells):
    """Print a table for each kind of figure, and say whether all meet the bar."""
    tables, verdicts = defaultdict(lambda: defaultdict(list)), []
    for cell in cells:
        tables[cell.kind][cell.task, cell.name].append(cell)
    for kind, figures in tables.items():
        rows, met = zip(*map(summary, figures.values()))
        header = [
            "Task",
            kind.capitalize(),
            *map(str.capitalize, DESIGNS),
            "Mean",
            "Worst",
            "Worst, few events",
        ]
        print(*(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), "", sep="\n")
        verdicts += met
    return all(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--draws", type=int, default=2000)
    parser.add_argument("--task", choices=SAMPLES, action="append")
    parser.add_argument("--cells", metavar="FILE", help="write every setting's rate to this CSV file")
    options = parser.parse_args()
    cases = [
        Case(task, *sample, design)
        for task in options.task or SAMPLES
        for sample, design in product(SAMPLES[task], DESIGNS)
    ]
    with ProcessPoolExecutor() as pool:
        cells = [cell for found in pool.map(partial(simulate, draws=options.draws), cases) for cell in found]
    if options.cells:
        with open(options.cells, "w", newline="") as file:
            csv.writer(file).writerows([Cell._fields, *cells])
    return 0 if report(cells) else 1


if __name__ == "__main__":
    sys.exit(main())
