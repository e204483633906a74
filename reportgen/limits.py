"""Sizes past which input is refused, set above real use."""

CLASSES = 5_000
SLICES = 2_000  # named slices, over all entries of `slices`
SLICE_VALUES = 100_000  # different values in one sliced column, before small ones are pooled
SLICINGS = 100  # entries of `slices`
SLICE_COLUMNS = 5  # in one intersection
INSPECTED = 1_000  # columns
PERIODS = 1_000  # from the first to the last, empty ones included
FAIRNESS = 20  # entries of `fairness`
GROUPS = 200  # compared, in one of them
SHOWN_COLUMNS = 20  # beside each example
GATES = 1_000
THRESHOLDS = 100
BANDS = 100
PREVALENCES = 20
MODELS = 20
FOLDS = 200
EXAMPLES = 1_000
CONFIG_BYTES = 1_000_000
CONFIG_VALUES = 100_000  # once aliases are expanded
CONFIG_DEPTH = 20
COUNTED_ROWS = 10**15  # float64 holds whole numbers exactly up to about nine times this
