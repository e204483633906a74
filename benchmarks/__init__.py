"""Benchmarks, run from the repository root. `python -m benchmarks` runs those for speed."""
