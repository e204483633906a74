"""The deepchecks checks that need only predictions. By default they sample a million rows at most."""

# ruff: noqa: E402
import numpy as np
import pandas as pd

np.Inf = np.inf  # deepchecks imports only with this name, which numpy 2 removed

from deepchecks.core import CheckFailure
from deepchecks.tabular import Dataset, Suite, checks

from benchmarks.peers.common import PAGE, read_predictions

truth, predicted, scores = read_predictions()
if scores.ndim == 1:
    scores = np.column_stack([1 - scores, scores])
classes = scores.shape[1]
dataset = Dataset(
    pd.DataFrame({"label": truth, "score": scores[:, -1]}),  # it needs one feature
    label="label",
    cat_features=[],
    label_type="binary" if classes == 2 else "multiclass",
)
suite = Suite(
    "Report",
    checks.SingleDatasetPerformance(),
    checks.ConfusionMatrixReport(),
    checks.RocReport(),
    checks.CalibrationScore(),
)
result = suite.run(dataset, y_pred_train=predicted, y_proba_train=scores, model_classes=list(range(classes)))
for check in result.results:
    if isinstance(check, CheckFailure):  # a suite swallows errors, which would pass for speed
        raise check.exception
result.save_as_html(PAGE)
