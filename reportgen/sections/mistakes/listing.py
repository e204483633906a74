"""Every wrong row, for `--mistakes` and `Report.mistakes()`. Nothing is worked out until it is asked for."""

import csv
import io
import re
from dataclasses import replace
from typing import Any

from reportgen.evaluation.review import Review
from reportgen.predictions import ModelRun

from .rows import Mistakes

Columns = dict[str, list[Any]]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")


class Listing:
    def __init__(self, review: Review) -> None:
        given = review.given  # of which a report keeps only what the list needs
        runs = [ModelRun(run.name, run.source, run.output, answers=run.answers) for run in given.models]
        self._given = replace(
            given, models=runs, columns={}, earlier=None, slicings={}, fairness={}, time=None
        )
        self._points = [review.given_points(model)[0] for model in review.models]

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """The rows stay in the process that read them: pickled, it is None."""
        return type(None), ()

    def columns(self) -> Columns:
        """Model by model, the most confident first."""
        given = self._given
        models = [self._of(Mistakes(given, run, point)) for run, point in zip(given.models, self._points)]
        found = {name: [cell for own in models for cell in own[name]] for name in models[0]}
        if all(run.output.scores is None and run.output.confidence is None for run in given.models):
            del found["score"]
        return found

    def csv(self) -> str:
        """No cell or heading can run as a formula."""
        columns, text = self.columns(), io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(_inert, columns))
        writer.writerows(zip(*(map(_inert, cells) for cells in columns.values())))
        return text.getvalue()

    def _of(self, mistakes: Mistakes) -> Columns:
        given, rows = self._given, mistakes.rows
        found: Columns = {"model": [mistakes.run.name] * len(rows)} if len(given.models) > 1 else {}
        found["row"] = mistakes.places(rows)
        if given.ids:
            found["id"] = given.ids(rows.tolist())
        for name, values in (("actual", given.truth), ("predicted", mistakes.predicted)):
            found[name] = [
                own if isinstance(own, str) else "|".join(own) for own in mistakes.labels(values, rows)
            ]
        found["score"] = mistakes.scores(rows)
        if given.design.count is not None:
            found["count"] = given.design.count[rows].astype(int).tolist()
        for name, cells in given.shown.items():
            while name in found:
                name += " (data)"
            found[name] = cells(rows.tolist())
        return found


def _inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text. A signed number is harmless as it is."""
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell
