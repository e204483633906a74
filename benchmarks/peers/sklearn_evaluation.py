"""sklearn-evaluation's confusion matrix, ROC and precision-recall plots."""

from matplotlib import pyplot
from sklearn_evaluation import plot

from benchmarks.peers.common import read_predictions, write_page

truth, predicted, scores = read_predictions()
plot.ConfusionMatrix.from_raw_data(truth, predicted)
plot.ROC.from_raw_data(truth, scores)
plot.PrecisionRecall.from_raw_data(truth, scores)
write_page(map(pyplot.figure, pyplot.get_fignums()))
