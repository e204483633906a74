"""The figures by period, the changes that are found in them, and gates on them."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from reportgen.errors import ReportgenError
from reportgen.page import Page
from reportgen.render.environment import unbroken
from tests.support import answers, evaluation, page_text, report, results

TIME = {"time": {"column": "d", "every": "month"}}
MONTHS = np.arange(12)


def year(rows=24_000, noise=0, added=0, centre=-1, spread=1.5, seed=0):
    """Each argument may have a value for each month. `added` is risk that the scores do not see."""
    random = np.random.default_rng(seed)
    month = random.integers(12, size=rows)
    noise, added, centre, spread = (np.broadcast_to(v, 12)[month] for v in (noise, added, centre, spread))
    stated, other = centre + spread * random.normal(size=(2, rows))
    truth = random.random(rows) < expit(np.where(random.random(rows) < noise, other, stated) + added)
    days = (np.datetime64("2026-01") + month).astype("datetime64[D]") + random.integers(28, size=rows)
    return pd.DataFrame({"y": truth.astype(int), "s": expit(stated), "d": days.astype(str)})


def test_each_period_is_measured_as_its_rows_alone_would_be():
    table = year(1200)
    periods = results(table, dataset=TIME)["models"][0]["periods"]
    months = dict(list(table.groupby(table.d.str[:7])))
    assert list(periods) == list(months)
    for name, rows in months.items():
        assert (periods[name]["rows"], periods[name]["events"]) == (len(rows), rows.y.sum())
        assert periods[name]["predicted"] == approx(rows.s.mean())
        assert periods[name]["metrics"]["roc_auc"]["value"] == approx(roc_auc_score(rows.y, rows.s))


@pytest.mark.parametrize(
    ("fault", "moved", "months", "severity"),
    [
        ({"noise": np.linspace(0, 0.3, 12)}, "ranking", None, "alarm"),
        ({"noise": 0.5 * (MONTHS >= 9)}, "ranking", [10, 11, 12], "alarm"),
        ({"noise": 0.5 * (MONTHS == 3)}, "ranking", [4], "caution"),
        ({"noise": 1.0 * np.isin(MONTHS, [2, 7])}, "no ranking", [3, 8], "alarm"),
        ({"noise": 1.0 * (MONTHS >= 9), "rows": 3000}, "no ranking", [10, 11, 12], "alarm"),
        ({"noise": 0.5 * (MONTHS < 3)}, "ranking", [1, 2, 3], "caution"),
        ({"added": 0.7 * (MONTHS >= 6)}, "calibration", [7, 8, 9, 10, 11, 12], "alarm"),
        ({"added": -1.0 * (MONTHS == 11)}, "calibration", [12], "alarm"),
        ({"centre": np.linspace(-2, 0, 12)}, "class mix", None, "note"),
        ({"centre": -1 + (MONTHS == 5)}, "class mix", [6], "note"),
        ({"spread": np.linspace(2, 0.8, 12), "centre": 0}, "difficulty", None, "caution"),
    ],
)
def test_what_moved_and_when(fault, moved, months, severity):
    answer = answers(year(**fault), dataset=TIME)["changed_over_time"]
    found = [int(name[-2:]) for name in answer.evidence.contrast.periods]
    assert (answer.evidence.moved, answer.severity) == (moved, severity)
    assert found == months if months else found[-1] == 12 and found[0] > 4


@pytest.mark.parametrize(
    ("table", "status"),
    [
        (year(), "clear"),
        (year(400_000, noise=np.linspace(0, 0.04, 12), added=0.1 * (MONTHS == 4)), "clear"),  # trifles
        (year(200), "unsure"),
        (year(200).assign(d="2026-01-05"), "unsure"),
        (year(200).assign(y=0), "unsure"),
        (year(20), "unsure"),
    ],
)
def test_silence(table, status):
    found = evaluation(table, dataset=TIME)
    assert {c["code"]: c["status"] for c in found.results["checks"]}["changed_over_time"] == status
    assert "Over time" in page_text(found)


def test_labels_alone_decay_too_but_a_moving_mix_is_no_fault():
    decayed = year(noise=0.6 * (MONTHS >= 8)).assign(p=lambda t: t.s >= 0.3)
    assert answers(decayed, {"prediction": "p"}, TIME)["changed_over_time"].evidence.moved == "mistakes"
    mixed = year(centre=np.linspace(-2, 0, 12))
    mixed["p"] = mixed.y ^ (np.random.default_rng(1).random(len(mixed)) < np.where(mixed.y, 0.4, 0.05))
    assert answers(mixed, {"prediction": "p"}, TIME)["changed_over_time"].severity == "note"


def gappy():
    table = year(1200)
    table = table[~table.d.str[5:7].isin(["03", "12"])]
    return pd.concat([table, table[:4].assign(d="2026-12-01"), table[:15].assign(d="")])


def test_gaps_stay_gaps_and_small_periods_are_never_named():
    found = evaluation(gappy(), dataset=TIME)
    time = found.results["time"]
    assert (list(time["positions"].values()), time["withheld"], time["undated"]) == (
        [0, 1, *range(3, 11)],
        4,
        15,
    )
    charts = [chart for chart in Page(found).charts if chart.name.startswith("over-time")]
    assert len(charts) == 4 and charts[0].series[-1].y[2] is None
    assert "2026-12" not in json.dumps(found.results) + page_text(found) + repr(charts)


def test_gates():
    def gate(**keys):
        return results(gappy(), dataset=TIME, gates=[{"metric": "roc_auc", "min": 0.5} | keys])["gates"][0]

    periods = results(gappy(), dataset=TIME)["models"][0]["periods"]
    values = {name: part["metrics"]["roc_auc"]["value"] for name, part in periods.items()}
    assert gate(period="last")["value"] == values["2026-11"] and "4 rows" in gate(period="last")["text"]
    assert {test["slice"]: test["value"] for test in gate(period="*")["checks"]} == values
    assert gate(period="2026-02")["value"] == values["2026-02"]
    with pytest.raises(ReportgenError, match="no measured period"):
        gate(period="2026-12")
    with pytest.raises(ReportgenError, match=r"Add dataset\.time"):
        results(gappy(), gates=[{"metric": "f1", "min": 0.5, "period": "last"}])


def test_the_long_table_has_the_periods():
    frame = report(year(600), dataset=TIME).to_frame()
    assert frame.query("scope == 'period' and metric == 'roc_auc'").slice.tolist() == [
        f"2026-{month:02}" for month in range(1, 13)
    ]


def test_a_bad_month_is_found_among_days():
    answer = answers(year(8000, added=1.0 * (MONTHS == 6)), dataset={"time": {"column": "d", "every": "day"}})
    days = answer["changed_over_time"].evidence.contrast.periods
    assert answer["changed_over_time"].severity == "caution" and days[len(days) // 2].startswith("2026-07")


@pytest.mark.parametrize("threshold", [0.3, 0.5])
def test_sound_labels_that_follow_a_season_raise_only_a_note(threshold):
    table = year(100_000, centre=np.sin(MONTHS / 2) - 1).assign(p=lambda t: t.s >= threshold)
    assert answers(table, {"prediction": "p"}, TIME)["changed_over_time"].severity == "note"


def test_constant_scores_are_an_alarm_that_names_their_periods():
    table = year(2400)
    table.loc[table.d >= "2026-10", "s"] = 0.1
    found = evaluation(table, dataset=TIME)
    finding = next(f for f in found.results["findings"] if f["code"] == "changed_over_time")
    assert finding["severity"] == "alarm" and "constant from 2026-10 to 2026-12" in finding["text"]
    assert "It has constant scores from 2026-10 to 2026-12" in page_text(found)


def test_a_score_that_most_rows_have_may_fill_a_period():
    table = year(600).assign(s=lambda t: t.s.where(t.s > 0.85, 0.2))
    assert (table.groupby(table.d.str[:7]).s.nunique() == 1).any()
    assert answers(table, dataset=TIME)["changed_over_time"].severity is None


@pytest.mark.parametrize("added", [-1, 1])
def test_a_late_fall_in_the_rate_may_be_outcomes_that_are_incomplete(added):
    answer = answers(year(added=added * (MONTHS >= 10)), dataset=TIME)["changed_over_time"]
    assert answer.action.startswith("First check that the latest outcomes") == (added < 0)


def test_raw_scores_have_no_calibration_to_drift():
    table = year(added=-1 * (MONTHS >= 10)).assign(s=lambda t: 100 * t.s)
    text = page_text(evaluation(table, {"score": "s", "scale": "raw"}, TIME, thresholds=[50]))
    assert "The rate at the same scores moved" in text and "in calibration" not in text


def test_a_periods_name_stays_on_one_line():
    assert unbroken("<b> in 2026-W14.") == '&lt;b&gt; in <span class="period">2026-W14.</span>'
