"""Stated probabilities against observed rates."""

from reportgen import wording as w
from reportgen.render.view import Shown, View
from reportgen.results import ModelResults
from reportgen.sections.metrics.view import explained_table
from reportgen.sections.thresholds.charts import histogram
from reportgen.stats.metric import In

from . import MISCALIBRATED, BandedModel, CalibratedLabelsModel, CalibratedModel, charts, sentences, tables

_ECE = (
    "The calibration error is taken over up to ten bins of equal size, with tied scores kept "
    "together. Chance alone keeps it above 0, so it has no interval and no finding rests on it."
)


def show(view: View) -> Shown | None:
    calibrated, by_label = view.having(CalibratedModel), view.having(CalibratedLabelsModel)
    banded = [model for model in view.having(BandedModel) if model["bands"]]
    names = {model["name"] for models in (calibrated, by_label, banded) for model in models}
    if not (models := [model for model in view.models if model["name"] in names]):
        return None
    shown = Shown(lead=view.lead(_lead, models), title="" if calibrated or by_label else "Bands of scores")
    if calibrated:
        shown.charts += [] if view.binary else [histogram(view, model) for model in calibrated]
        shown.charts.append(charts.calibration_chart(view, calibrated))
        caption = "Calibration" if view.binary else "Calibration of the confidence in the given answer"
        shown.tables.append(explained_table(view, caption, In.CALIBRATION, calibrated, "Ideal"))
        shown.notes.append(_ECE)
    shown.charts += [charts.labels_chart(view, model) for model in by_label]
    shown.tables += [table for model in models for table in tables.class_tables(view, model)]
    if banded:
        shown.tables += [tables.bands_table(view, model) for model in banded]
        shown.notes.insert(0, tables.bands_note(view, banded))
    return shown


def _lead(view: View, model: ModelResults) -> str:
    banded = view.as_kind(model, BandedModel)
    bands = banded["bands"] if banded else []
    marked = sum(band["understated"] for band in bands)
    if model["scale"] != "raw":
        answer = view.answer(MISCALIBRATED, model)
        text = sentences.lead(view, model, answer)
        if marked and answer.status != "raised":
            text += f" Taken singly, {w.plural(marked, 'band understates', 'bands understate')} the risk."
        return text
    start = "Raw scores state no rate that could be checked."
    first, last = (sentences.rate(band["observed"]["value"] or 0) for band in (bands[0], bands[-1]))
    if first == last:
        return start
    text = (
        f"{start} The observed rate is {first} in the band that they call riskiest, and {last} in the safest."
    )
    if marked:
        text += f" {w.capital(w.plural(marked, 'band is', 'bands are'))} surely out of order."
    return text
