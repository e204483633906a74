"""The Python API. Nothing heavy is imported until it is used."""

import html
import json
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import ReportgenError
from .outputs import refuse_inputs, write_all
from .pipeline import ConfigSource, Evaluation, evaluation_of

if TYPE_CHECKING:
    import pandas


def evaluate(
    config: ConfigSource, data: Any = None, *, reference: Any = None, trust_pickle: bool = False
) -> "Report":
    """Measure the models of a config, which is a path or a mapping.

    `data` and `reference` are DataFrames that stand in for `dataset.path` and `reference.path`.
    A wrong config or table raises `ReportgenError`.
    """
    if not isinstance(config, str | os.PathLike | Mapping):
        raise ReportgenError(
            f"config: this should be a path or a mapping, not a {type(config).__name__}. A table goes second."
        )
    return Report(evaluation_of(config, data, trust_pickle, reference))


class Report:
    """The results of an evaluation. Figures are drawn only when the page is asked for."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation, self._results = evaluation, evaluation.results

    @property
    def passed(self) -> bool:
        """Whether every gate passed; true where there are none."""
        return self._results["passed"]

    @property
    def metrics(self) -> dict[str, float]:
        """The overall figures and the ends of their intervals, as `--metrics` writes them."""
        from .flat_metrics import flat_metrics

        return flat_metrics(self._results)

    def to_dict(self) -> dict[str, Any]:
        """The results, as `--json` writes them."""
        from .packing import json_parts

        return dict(json.loads("".join(json_parts(self._results))))

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each estimate, count, comparison, fold and gate."""
        import pandas

        from .tabular import COLUMNS, NUMBERS, rows

        cells = [[row.get(name) for name in COLUMNS] for row in rows(self._results)]
        kinds = {name: float if name in NUMBERS else object for name in COLUMNS}
        return pandas.DataFrame(cells, columns=COLUMNS, dtype=object).astype(kinds)

    def mistakes(self) -> "pandas.DataFrame":
        """Every wrong row, the most confident first, as `--mistakes` writes them."""
        import pandas

        if not self._evaluation.mistakes:
            raise ReportgenError(
                "mistakes: a report that was pickled, or made from a Spark DataFrame, has no single rows. "
                "Evaluate the rows in this process."
            )
        return pandas.DataFrame(self._evaluation.mistakes.columns())

    def to_html(self) -> str:
        return self._html

    def to_markdown(self) -> str:
        from .summaries import markdown

        return markdown(self._evaluation)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page; or, to a path that ends in .json or .md, the results or the summary."""
        from .packing import json_parts

        path = Path(os.path.expanduser(path))
        refuse_inputs([path], self._evaluation.inputs)
        writers = {".json": lambda: json_parts(self._results), ".md": self.to_markdown}
        write_all({path: writers.get(path.suffix.lower(), self.to_html)()})
        return path

    def __repr__(self) -> str:
        from .summaries import failed_gates, terminal

        return "\n".join([terminal(self._evaluation), *failed_gates(self._results)])

    def _repr_html_(self) -> str:
        """In a frame of its own, so that its style and the notebook's stay apart."""
        return (
            f'<iframe title="{html.escape(self._results["title"])}" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:800px;border:1px solid #d5d9e0" '
            f'srcdoc="{html.escape(self._html)}"></iframe>'
        )

    @cached_property
    def _html(self) -> str:
        from .page import Page

        return Page(self._evaluation).html()
