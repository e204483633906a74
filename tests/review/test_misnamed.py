"""Answers whose names are not those of the true labels."""

import numpy as np
import pytest

from tests.support import answers, evaluation, page_text, results

from .samples import SCORES, many_classes

PREDICTED = {"prediction": "p"}


def swapped(y, p, dataset=None, **columns):
    return answers({"y": y, "p": p, **columns}, PREDICTED, dataset)["classes_swapped"].evidence


def test_swapped_score_columns_are_not_blamed_on_calibration():
    columns = many_classes(3000, (1,) * 6, spread=3)
    first, second = [name for name in columns if name != "y"][:2]
    found = results(columns | {first: columns[second], second: columns[first]}, SCORES)["findings"]
    codes = [finding["code"] for finding in found]
    assert "classes_swapped" in codes and "miscalibrated" not in codes


def test_a_cycle_is_named_without_the_class_that_it_absorbs():
    y = np.arange(200) % 5
    assert swapped(y, np.array([1, 2, 3, 1, 4])[y]) == ["1", "2", "3"]
    assert swapped(y % 2, 1 - y % 2) == ["0", "1"]
    assert swapped(y, np.array([1, 1, 1, 3, 4])[y]) == []


def test_rows_of_one_group_are_not_proof():
    y = np.arange(300) % 3
    p = np.array([1, 0, 2])[y]
    assert swapped(y, p, {"group": "g"}, g=np.where(y < 2, y, np.arange(300))) == []


@pytest.mark.parametrize("rows", [1, 3])
def test_chance_among_many_small_classes_is_no_swap(rows):
    random, y = np.random.default_rng(0), np.arange(5000 * rows) % 5000
    assert swapped(y, random.integers(5000, size=len(y))) == []
    assert swapped(y, y ^ random.integers(2, size=len(y))) == []  # twins that it cannot tell apart


def test_a_tag_that_is_predicted_but_never_occurs():
    columns = {"y": ["a|b", "a", "b", "a"] * 10, "p": ["a|b", "a|x", "b", ""] * 10}
    found = evaluation(columns, PREDICTED, {"tags": "|"})
    (finding,) = [own for own in found.results["findings"] if own["code"] == "unknown_answers"]
    assert finding["severity"] == "caution" and "“x” is predicted 10 times" in finding["text"]
    assert "invalid" not in finding["action"]
    assert "Among the labels that occur" in page_text(found) and "It is 0 for “x”" in page_text(found)
