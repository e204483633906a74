import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen import wording as w


def number(text):
    return float(text.rstrip("%").replace(",", "").replace("−", "-"))


@pytest.mark.parametrize(
    ("name", "figure", "shown"),
    [
        ("accuracy", {"value": 0.69271, "low": 0.624, "high": 0.754}, "69.3% (62.4% to 75.4%)"),
        ("accuracy", {"value": 0.99962, "low": 0.99951, "high": 0.99971}, "99.96% (99.95% to 99.97%)"),
        ("accuracy", {"value": 0.9996}, "99.96%"),
        ("accuracy", {"value": 1.0, "low": 0.61, "high": 1.0}, "100.0% (61.0% to 100.0%)"),
        ("mcc", {"value": -0.2, "low": -0.8, "high": 0.5}, "−0.20 (−0.80 to 0.50)"),
        ("roc_auc", {"value": 0.85012, "low": 0.84991, "high": 0.85033}, "0.8501 (0.8499 to 0.8503)"),
        ("precision", {"value": None, "reason": "never predicted"}, "undefined"),
    ],
)
def test_digits_follow_the_interval(name, figure, shown):
    assert w.with_interval(name, figure) == shown


@given(st.floats(1e-300, 1 - 1e-14))
def test_only_all_is_100_percent_and_only_none_is_0(share):
    assert 0 < number(w.percent(share)) < 100
    assert 0 < number(w.value("f1", share)) < 1


@given(st.floats(5e-324, 1))
def test_a_p_value_is_never_0_and_stays_on_its_side_of_5_percent(p):
    shown = number(w.p_value(p).split()[-1])
    assert shown > 0
    assert (shown <= 0.05) == (p <= 0.05)


@given(st.floats(1e-8, 1e9) | st.floats(-1e9, -1e-8))
def test_a_printed_threshold_flags_the_row_that_it_came_from(score):
    assert (
        score - abs(score) / 500
        <= number(w.threshold(score))
        <= score * (1 + 1e-14 * (1 if score > 0 else -1))
    )


def test_thresholds_near_one_stay_apart():
    assert [w.threshold(t) for t in (0.99998712, 0.99999134, 0.3)] == ["0.999987", "0.9999913", "0.3"]


def test_lists_and_plurals():
    assert [w.joined("abcdef"[:n]) for n in (1, 2, 3, 6)] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b, c and 3 more",
    ]
    assert [w.plural(n, "row") for n in (0, 1, 2.5, 12000)] == ["0 rows", "1 row", "2.5 rows", "12,000 rows"]


def test_numbers_that_differ_only_by_rounding_are_not_told_apart():
    assert w.apart(0.9788921311131, 0.9788921311131 + 2e-16, "{:.1%}".format) == ("97.9%", "97.9%")
    assert w.apart(0.97889, 0.97881, "{:.1%}".format) == ("97.89%", "97.88%")
