"""What the sections share: each model at its thresholds, the baseline, partitions of the rows, and gates."""
