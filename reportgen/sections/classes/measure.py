"""How far off the answers are, where the classes are grades."""

import numpy as np

from reportgen.evaluation.review import Review
from reportgen.results import difference_data
from reportgen.stats.blocks import sums
from reportgen.stats.differences import accuracy_gap
from reportgen.stats.grades import distances

from . import Distance, Graded


def measure(review: Review) -> None:
    if not review.setting.ordered:
        return
    grades, design = review.setting.classes, review.predictions.design
    for model in review.models:
        predicted = model.decisions().predicted
        off, valid = distances(model.sample.truth, predicted, grades), predicted >= 0
        shares = sums(off + grades - 1, 2 * grades - 1, design.weighted(valid.astype(float))) / design.total
        found = [Distance(off=int(at) - grades + 1, share=float(shares[at])) for at in np.flatnonzero(shares)]
        lean = accuracy_gap(valid & (off > 0), valid & (off < 0), design)
        model.record(Graded(distances=found, lean=difference_data(lean)))
