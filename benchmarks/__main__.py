"""Runs every speed benchmark. Exits 1 if a run failed; a missed target shows only in the tables.

To select cases, peers or runs, see `--help` of `benchmarks.race` and `benchmarks.features`.
"""

import argparse
import sys

from benchmarks import features, race

argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__).parse_args()
passed = [race.main([]), features.main([])]
sys.exit(not all(passed))
