"""Runs the speed benchmarks and prints Markdown. Exits 1 if a run failed; a missed target is only shown."""

import argparse
import sys

from benchmarks import features, measure, race, scaling
from benchmarks.cases import CASES, COMMAND, SMALL
from benchmarks.environments import PEERS
from benchmarks.measure import SESSION

# In the order in which they run, so that a run that is out of time lacks the least.
PARTS = {
    "race": race.races,
    "targets": scaling.targets,
    "limits": features.limits,
    "shapes": features.shapes,
    "features": features.features,
    "growth": scaling.growth,
    "reading": features.reading,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--cases", nargs="+", choices=[*race.RACES, *CASES], metavar="CASE", help="%(choices)s")
parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="none: reportgen only")
parser.add_argument("--runs", type=int, help="timed runs of each job, for a median")
parser.add_argument("--most-rows", type=int, default=sys.maxsize, help="shrinks the inputs, for a trial")
parser.add_argument(
    "--minutes",
    type=float,
    default=30,
    help="of measuring, after which nothing more runs (%(default)s); 0 only installs and generates",
)
options = parser.parse_args()
SESSION.cases, SESSION.peers, SESSION.runs = options.cases, options.peers, options.runs
SESSION.most_rows, SESSION.seconds_left = options.most_rows, 60 * options.minutes

if SESSION.most_rows < sys.maxsize:
    print(f"A trial: no input has over {SESSION.most_rows:,} rows, whatever the tables say.")
measure.prepare()
CASES["csv"].jobs("warm-up", SMALL)[COMMAND].time()  # fills the font and disk caches
passed = [PARTS[part]() for part in options.parts]
print(f"\nMeasuring took {options.minutes - SESSION.seconds_left / 60:.1f} minutes.")
sys.exit(not all(passed))
