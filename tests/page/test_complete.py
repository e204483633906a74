"""Whatever is computed reaches the page, and features that meet still make one."""

import re

import numpy as np
import pytest

from reportgen import ReportgenError
from reportgen.page import Page
from reportgen.stats.catalogue import METRICS
from tests.support import evaluation, page_text

from .combinations import random_report

SEEDS = range(60)


@pytest.fixture(scope="module")
def reports():
    found = []
    for seed in SEEDS:
        columns, config = random_report(np.random.default_rng(seed))
        try:
            found.append(evaluation(columns, **config))
        except ReportgenError:
            continue
    return found


pytestmark = pytest.mark.xdist_group("random reports")


def test_most_combinations_run(reports):
    assert len(reports) >= 0.8 * len(SEEDS)


def test_every_chart_is_on_its_page_once(reports):
    for found in reports:
        page = Page(found)
        placed = re.findall(r'class="plot" data-chart="([^"]+)"', page.html(lambda jobs: [b""] * len(jobs)))
        assert sorted(placed) == sorted({chart.name for chart in page.charts})


def test_every_computed_metric_is_on_its_page(reports):
    for found in reports:
        text = page_text(found)
        for model in found.results["models"]:
            assert [name for name in model["metrics"] if METRICS[name].title not in text] == []


def test_no_sentence_is_broken_or_contrasts_a_figure_with_itself(reports):
    number = r"(−?\d[\d,]*(?:\.\d+)?%?)"
    same = r"\1(?![\d%]|[.,]\d)"
    contrasts = [
        rf"(?:rise|fall|falls|runs) from {number} (?:for “[^”]*” )?to {same}",
        rf"average {number}, and the observed rate is {same}",
    ]
    contrasts += [rf"\({number}\) is (?:below|above) [\w ]+ \({same}"]
    for found in reports:
        text = page_text(found)
        assert not re.findall(r"\bnan\b|\binf\b|\bNone\b(?! of)|(?<![\d.,])1 rows|\{\w+\}", text)
        assert not [match[0] for pattern in contrasts if (match := re.search(pattern, text))]


def test_sentences_hold_to_their_numbers(reports):
    for found in (found for found in reports if len(found.results["models"]) == 1):
        text, (model,) = page_text(found), found.results["models"]
        metrics, classes = model["metrics"], model["per_class"].values()
        auc = next(
            (metrics[name] for name in metrics if name in ("roc_auc", "roc_auc_ovr", "roc_auc_macro")), {}
        )
        assert bool(re.search(r"AUC is [^.]*\.[^)]*\), better than chance", text)) == (
            (auc.get("low") or 0) > 0.5
        )
        if "so the model is ahead by more than chance" in text:
            assert metrics["accuracy"]["value"] > found.results["null_accuracy"]
        if re.search(r"the smaller \w+ do(es)? worse", text):
            sizes, f1 = np.array(
                [(own["support"], own["metrics"]["f1"]["value"]) for own in classes if own["support"]]
            ).T
            assert np.cov(sizes, f1)[0, 1] > 0
        if found.results["costs"]:
            assert "by what each mistake costs" not in text
