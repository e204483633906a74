"""Evidently's classification preset."""

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, MulticlassClassification, Report
from evidently.presets import ClassificationPreset

from benchmarks.peers.common import PAGE, SOURCE

frame = pd.read_csv(SOURCE)
if "score" in frame:
    task = BinaryClassification(target="label", prediction_probas="score")
else:
    # It wants each column of probabilities named after its class.
    frame = frame.rename(columns=lambda name: name.removeprefix("p_")).astype({"label": str})
    task = MulticlassClassification(target="label", prediction_probas=list(frame.columns.drop("label")))
dataset = Dataset.from_pandas(frame, data_definition=DataDefinition(classification=[task]))
Report([ClassificationPreset()]).run(dataset).save_html(PAGE)
