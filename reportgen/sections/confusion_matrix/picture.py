"""The confusion matrix as a heat map."""

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import ACCENT, Axis, Chart, Field, Mark, Series, tint
from reportgen.render.view import TABLE_CLASSES, View
from reportgen.results import ModelResults
from reportgen.sparse import DENSE_CLASSES, SparseMatrix
from reportgen.stats.arrays import Array

_KEY = (0.01, 0.1, 0.5, 1)  # the shares whose shades the legend shows


def matrix_chart(view: View, model: ModelResults) -> Chart:
    matrix, size = model["confusion"], len(view.names)
    shares = _pixels(matrix) if isinstance(matrix, SparseMatrix) else _shares(np.array(matrix, float))
    name, title = view.own(model, "confusion-matrix", "Confusion matrix")
    chart = Chart(
        name=name,
        title=title,
        x=Axis("Predicted class, by its number", 0.5, size + 0.5),
        y=Axis("Actual class, by its number", size + 0.5, 0.5),
        caption="Classes are numbered as in the table. Right answers lie on the diagonal; a vertical "
        "streak is a class that is predicted too often.",
        alt=f"Heat map of {size:,} classes, with {w.value('accuracy', model['metrics']['accuracy'])} of the "
        f"{view.row_plural} on the diagonal.",
        background=Field(np.sqrt(shares[::-1]), ["white", ACCENT], (0, 1)),
    )
    chart.series = [
        Series([], [], f"{share:.0%} of the row", tint(ACCENT, share**0.5), None, "s") for share in _KEY
    ]
    if size <= TABLE_CLASSES:
        names = list(view.names.values())
        chart.x = Axis("Predicted class", -0.5, size - 0.5, names=names)
        chart.y = Axis("Actual class", size - 0.5, -0.5, names=names)
        chart.left, chart.height = 165, max(chart.height, 60 + 17 * size)
        if max(len(w.count(cell)) for row in matrix for cell in row) * size <= 40:
            chart.series = []
            chart.background = Field(shares[::-1], ["white", "#8fbbe0"], (0, 1))
            chart.marks = [
                Mark(x, y, w.count(cell), marker="") for (y, x), cell in np.ndenumerate(list(matrix))
            ]
    return chart


def _shares(matrix: Array) -> Array:
    return np.asarray(matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300))


def _pixels(matrix: SparseMatrix) -> Array:
    """A pixel shows the largest share among its cells."""
    shares = matrix.amounts / np.bincount(matrix.actual, matrix.amounts)[matrix.actual]
    place = tuple(classes * DENSE_CLASSES // matrix.size for classes in (matrix.actual, matrix.answer))
    pixels = np.zeros((DENSE_CLASSES, DENSE_CLASSES))
    np.maximum.at(pixels, place, shares)
    return pixels
