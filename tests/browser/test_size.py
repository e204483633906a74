"""These need no browser."""

import numpy as np
import pytest

from tests.support import calibrated, report

from .pages import binary, classes


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (binary, 400_000),
        (lambda: report(calibrated(500_000)), 400_000),
        (lambda: report(calibrated(200_000, centre=-8)), 400_000),
        (lambda: report(calibrated(50_000) | {"k": np.arange(50_000) % 100}, slices=["k"]), 400_000),
        (lambda: classes(1000, 10_000), 1_500_000),
    ],
    ids=["every section", "many rows", "rare event", "100 slices", "1,000 classes"],
)
def test_the_page_is_small(make, limit):
    assert len(make().to_html().encode()) <= limit
