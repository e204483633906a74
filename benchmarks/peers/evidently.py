"""Evidently's classification preset; given a reference's CSV as a third argument, its drift preset too."""

import sys

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, MulticlassClassification, Report
from evidently.presets import ClassificationPreset, DataDriftPreset

from benchmarks.peers.common import PAGE, SOURCE


def read(path: str) -> Dataset:
    frame = pd.read_csv(path, usecols=lambda name: name != "date")  # it is asked for no periods
    if "score" in frame:
        task = BinaryClassification(target="label", prediction_probas="score")
    else:
        # It wants each column of probabilities named after its class.
        frame = frame.rename(columns=lambda name: name.removeprefix("p_")).astype({"label": str})
        task = MulticlassClassification(target="label", prediction_probas=list(frame.columns.drop("label")))
    return Dataset.from_pandas(frame, data_definition=DataDefinition(classification=[task]))


if len(sys.argv) > 3:
    Report([ClassificationPreset(), DataDriftPreset()]).run(read(SOURCE), read(sys.argv[3])).save_html(PAGE)
else:
    Report([ClassificationPreset()]).run(read(SOURCE)).save_html(PAGE)
