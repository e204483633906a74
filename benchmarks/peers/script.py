"""What one would write with pandas, scikit-learn and matplotlib: a table of metrics and five plots."""

import pandas as pd
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.calibration import calibration_curve

from benchmarks.peers.common import read_predictions, write_page

truth, predicted, scores = read_predictions()
classes = 2 if scores.ndim == 1 else scores.shape[1]
figures = [Figure() for _ in range(5)]
matrix, roc, precision_recall, histogram, calibration = (figure.subplots() for figure in figures)

metrics.ConfusionMatrixDisplay.from_predictions(truth, predicted, ax=matrix, include_values=classes <= 20)
matrix.set_title("Confusion matrix")

# Each curve is computed once, and its area is read from it.
areas = {}
for label, score in [(1, scores)] if classes == 2 else enumerate(scores.T):
    actual = truth == label
    fpr, tpr, _ = metrics.roc_curve(actual, score)
    precision, recall, _ = metrics.precision_recall_curve(actual, score, drop_intermediate=True)
    roc.plot(fpr, tpr)
    precision_recall.plot(recall, precision)
    areas[label] = {"ROC AUC": metrics.auc(fpr, tpr), "PR AUC": metrics.auc(recall, precision)}
roc.set(title="ROC", xlabel="False positive rate", ylabel="Recall")
precision_recall.set(title="Precision-recall", xlabel="Recall", ylabel="Precision")

# With more than two classes, these two plots are of the top label.
event, chance = (truth == 1, scores) if classes == 2 else (truth == predicted, scores.max(axis=1))
for rows in (event, ~event):
    histogram.hist(chance[rows], bins=40, alpha=0.6, histtype="stepfilled")
histogram.set(title="Scores", xlabel="Score", ylabel="Rows")
observed, expected = calibration_curve(event, chance, n_bins=10)
calibration.plot(expected, observed, marker="o")
calibration.set(title="Calibration", xlabel="Predicted", ylabel="Observed")

summary = metrics.classification_report(truth, predicted, output_dict=True, zero_division=0)
write_page(figures, "".join(pd.DataFrame(table).T.to_html() for table in (summary, areas)))
