"""The checks for weak slices and weak segments, from columns to findings."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from tests.support import answers, evaluation, page_text, report, results


def customers(rows=8000, noise=None, shift=None, seed=0):
    """A sound score `s`, but for the rows that the query `noise` or `shift` picks."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 80, rows),
            "channel": random.choice(["branch", "broker", "online"], rows),
            "balance": np.where(random.random(rows) < 0.15, np.nan, random.normal(size=rows)),
            "note": [f"call {row} " + "and again " * n for row, n in enumerate(random.integers(1, 20, rows))],
        }
    )
    stated = 1.5 * random.normal(size=rows) - 2 + 2 * (frame.channel == "online").to_numpy()
    true = np.where(frame.eval(noise), random.permutation(stated), stated) if noise else stated
    true = true + (frame.eval(shift).to_numpy() if shift else 0)
    return frame.assign(y=(random.random(rows) < expit(true)).astype(int), s=expit(stated))


def loud(found):
    return {
        f["code"]: f for f in found["findings"] if f["severity"] != "note" and f["code"].startswith("weak")
    }


def test_a_gap_in_recall_that_a_sound_model_shows_is_a_note():
    found = evaluation(customers(), slices=["channel"])
    (answer,) = (answer for (check, _), answer in found.answers.items() if check.code == "weak_slice")
    slices = found.results["models"][0]["slices"]["channel"]
    assert (answer.severity, answer.evidence, list(answer.columns)) == ("note", [], ["channel"])
    assert [weakness["metric"] for weakness in slices["broker"]["weak"]] == ["recall"]
    assert not any("fault" in entry for entry in slices.values())


@pytest.mark.parametrize(("fault", "kind"), [("noise", "weaker"), ("shift", "understated")])
@pytest.mark.parametrize("scale", ["probability", "raw"])
def test_a_slice_at_fault(fault, kind, scale):
    frame = customers(**{fault: "channel == 'broker'"})
    found = results(frame, {"score": "s", "scale": scale}, slices=["channel", {"column": "age", "bins": 50}])
    slices = found["models"][0]["slices"]["channel"]
    assert {label: entry["fault"]["kind"] for label, entry in slices.items() if "fault" in entry} == {
        "broker": kind
    }
    assert (loud(found)["weak_slice"]["severity"], loud(found)["weak_slice"]["columns"]) == (
        "alarm",
        ["channel"],
    )


def test_the_finding_gives_the_observed_and_the_stated_rate():
    frame = customers(shift="channel == 'broker'")
    brokers, text = frame.query("channel == 'broker'"), answers(frame, slices=["channel"])["weak_slice"].text
    assert f"the rate is {brokers.y.mean():.1%}, against a stated {brokers.s.mean():.1%}" in text


def test_with_labels_only_a_slice_errs_more_and_its_class_mix_is_no_fault():
    def severity(**regions):
        rows = [
            (region, *divmod(cell, 2), n) for region, cells in regions.items() for cell, n in enumerate(cells)
        ]
        frame = pd.DataFrame(rows, columns=["region", "y", "p", "n"])
        return answers(frame, {"prediction": "p"}, {"count": "n"}, slices=["region"])["weak_slice"].severity

    assert severity(north=(90, 10, 10, 90), south=(90, 10, 50, 50)) == "alarm"
    assert severity(north=(90, 10, 1000, 9000), south=(90, 10, 1200, 8800)) == "note"
    assert severity(north=(90, 10, 10, 90), south=(9, 1, 3, 7)) is None
    assert severity(north=(950, 50, 4, 6), south=(19, 1, 400, 600)) is None


def test_silence_is_clear_only_with_enough_rows():
    def statuses(frame, **config):
        found = answers(frame, **config)
        return found["weak_slice"].status, found["weak_segment"].status

    config = {"slices": [{"column": "age", "bins": 50}], "inspect": ["age"]}
    assert statuses(customers(), **config) == ("clear", "clear")
    assert statuses(customers(80), **config) == ("unsure", "unsure")
    assert statuses(customers()) == ("not_checked", "not_checked")
    assert statuses(customers().assign(age=30), **config) == ("not_checked", "not_checked")


def test_the_page_says_where_a_column_was_binned():
    assert "“balance” are too rare to be slices" in page_text(evaluation(customers(), slices=["balance"]))


@pytest.mark.parametrize(
    ("query", "rule"),
    [
        ("age >= 60 and channel == 'online'", "age is at least 60 and channel is “online”"),
        ("age < 30", "age is under 30"),
        ("40 <= age < 50", "age is from 40 to under 50"),
        ("balance != balance", "balance is empty"),
        ("channel != 'branch'", "channel is not “branch”"),
    ],
)
def test_a_segment_is_named_and_measured(query, rule):
    frame = customers(30_000, noise=query)
    found, rows = results(frame, inspect="all"), frame.query(query)
    (segment,) = found["models"][0]["segments"]
    wrong = frame.y != (frame.s >= 0.5)
    assert (segment["rule"], segment["rows"], segment["events"]) == (rule, len(rows), rows.y.sum())
    assert segment["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(rows.y, rows.s))
    assert segment["share"] == pytest.approx(len(rows) / len(frame))
    assert segment["mistake_share"] == pytest.approx(wrong[rows.index].sum() / wrong.sum())
    assert loud(found)["weak_segment"]["columns"] == segment["columns"]


def test_a_text_is_searched_by_its_length_and_never_shown():
    frame = customers(noise="note.str.len() > 160")
    found = results(frame, inspect="all")
    assert found["models"][0]["segments"][0]["rule"].endswith("characters long")
    assert "and again" not in json.dumps(found)


def test_a_segment_that_repeats_a_slice_is_no_second_alarm():
    found = results(customers(noise="channel == 'broker'"), inspect="all", slices=["channel"])
    assert found["models"][0]["segments"][0]["columns"] == ["channel"]
    assert set(loud(found)) == {"weak_slice"}


def test_a_segment_that_narrows_a_slice_is_a_finding():
    found = results(customers(noise="channel == 'online' and age >= 50"), inspect="all", slices=["channel"])
    assert loud(found)["weak_segment"]["columns"] == ["age", "channel"]


def test_only_the_model_at_fault_has_a_segment():
    frame = customers()
    frame["<b>"] = frame.channel.replace("broker", "<i>")
    frame["t"] = frame.s.mask(frame.channel == "broker", frame.s.sample(frac=1, random_state=0).to_numpy())
    found = report(frame, models=[{"score": "s"}, {"score": "t"}], inspect=["<b>", "age"])
    assert [[s["rule"] for s in model["segments"]] for model in found.to_dict()["models"]] == [
        [],
        ["<b> is “<i>”"],
    ]
    assert set(found.to_frame().query("scope == 'segments'").slice) == {"<b> is “<i>”"}
    assert "&lt;b&gt; is “&lt;i&gt;”" in found.to_html()


@pytest.mark.parametrize("order", ["patient", "months"])
def test_a_segment_is_found_in_a_large_panel_of_equal_groups(order):
    random, rows = np.random.default_rng(0), 300_000
    months, stated = np.arange(rows) % 5 * 12 + random.uniform(0, 12, rows), random.normal(-1, 1, rows)
    y = (random.random(rows) < expit(stated + 1.5 * (months >= 48))).astype(int)
    frame = pd.DataFrame({"y": y, "s": expit(stated), "months": months, "patient": np.arange(rows) // 5})
    found = results(frame.sort_values(order), dataset={"group": "patient"}, inspect=["months"])
    assert "is at least 48" in loud(found)["weak_segment"]["text"]
