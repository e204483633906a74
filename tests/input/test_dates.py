"""Dates as people save them, and the periods that they fall in."""

import numpy as np
import pandas as pd
import pytest

from reportgen.stats import periods

from .helpers import loaded, refused

MOMENTS = pd.to_datetime(["2025-12-29 23:30", "2026-04-03 00:10", "2026-05-25 12:00"])


def dates(cells, **time):
    table = pd.DataFrame({"y": np.arange(len(cells)) % 2, "s": 0.5, "d": cells})
    return loaded(table, dataset={"time": {"column": "d", **time}}).time


def assert_days(found):
    assert found.days.tolist() == list(MOMENTS.date)


WRITTEN = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%d%b%Y"),
    *("%B %d, %Y", "%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S-08:00"),
    *("%m/%d/%Y %I:%M %p", "%Y%m%dT%H%M%S", "%Y%m%d%H%M%S"),
]


@pytest.mark.parametrize("written", WRITTEN)
def test_text_with_or_without_its_format(written):
    assert_days(dates(MOMENTS.strftime(written)))
    assert_days(dates(MOMENTS.strftime(written), format=written))


def test_typed_columns_keep_their_local_day():
    for cells in (
        MOMENTS,
        MOMENTS.date,
        MOMENTS.tz_localize("Asia/Tokyo"),
        MOMENTS.strftime("%Y%m%d").astype(float),
    ):
        assert_days(dates(cells))
    assert_days(dates(MOMENTS.as_unit("s").astype("int64"), format="%s"))


@pytest.mark.parametrize("name", ["d.xlsx", "d.parquet", "d.csv"])
def test_files(name):
    table = pd.DataFrame({"y": [0, 1, 0], "s": 0.5, "d": MOMENTS})
    {"d.xlsx": table.to_excel, "d.parquet": table.to_parquet, "d.csv": table.to_csv}[name](name)
    assert_days(loaded(None, dataset={"path": name, "time": "d"}).time)


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["2026-01", "2026-03"], ["2026-01", "2026-02", "2026-03"]),
        ([202601, 202602], ["2026-01", "2026-02"]),
        (["Jan 2026", "", "Feb 2026"], ["2026-01", "2026-02"]),
        (["2026-01-01", "2026-02-01"], ["2026-01", "2026-02"]),
        (["2025Q4", "2026-Q1"], ["2025-Q4", "2026-Q1"]),
        (["2026-W53", "2027-W01"], ["2026-W53", "2027-W01"]),
        ([2025, 2026], ["2025", "2026"]),
        (["2026-01-30", "2026-02-01"], ["2026-01-30", "2026-01-31", "2026-02-01"]),
    ],
)
def test_periods_are_no_shorter_than_the_dates_tell(cells, names):
    assert dates(cells).periods().names == names


def test_the_default_is_the_shortest_with_at_most_24_periods():
    ends = {"2026-01-25": "day", "2026-01-26": "week", "2027-12-31": "month", "2028-01-01": "quarter"}
    assert {end: dates(["2026-01-02", end]).every for end in ends} == ends


@pytest.mark.parametrize(
    ("cells", "time", "words"),
    [
        (["03/04/2026", "05/06/2026"], {}, "could be 03 April 2026 or 04 March 2026"),
        (["25/04/2026", "04/25/2026"], {}, "index 1"),
        (["2026-01-01", "2026-02-30"], {}, "'2026-02-30' is not a date"),
        (["2026-01-01", "9999-12-31"], {}, "not a date"),
        (["3 April", "4 April"], {}, "not a date"),
        ([45000, 45001], {}, "not a date"),
        (["03/04/2026", "4.5.2026"], {"format": "%d/%m/%Y"}, "does not fit"),
        (["", ""], {}, "no evaluated row has a date"),
        (["2020-01-01", "2026-01-01"], {"every": "day"}, "limit of 1,000 periods"),
    ],
)
def test_what_would_be_a_guess_is_refused(cells, time, words):
    with refused(words):
        dates(cells, **time)


def test_periods_are_those_of_pandas():
    days = pd.Series(
        pd.Timestamp("1965-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(0, 30_000, 500), "D")
    )
    expected = {
        "day": days.dt.strftime("%Y-%m-%d"),
        "week": days.dt.strftime("%G-W%V"),
        "month": days.dt.strftime("%Y-%m"),
        "quarter": days.dt.to_period("Q").dt.strftime("%Y-Q%q"),
        "year": days.dt.strftime("%Y"),
    }
    for every, names in expected.items():
        codes, found = periods.coded(days.to_numpy("datetime64[D]"), every)
        assert np.array(found)[codes].tolist() == names.tolist() and found == sorted(set(found))
