"""The Python API. Nothing heavy is imported until it is used."""

import html
import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import ReportgenError
from .outputs import refuse_inputs, write_all
from .pipeline import ConfigSource, Evaluation, evaluation_of

if TYPE_CHECKING:
    import pandas

_COLUMNS = ("model scope threshold class slice_by slice metric value low high method reason").split()
_NUMBERS = ("threshold", "value", "low", "high")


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

    def to_dict(self) -> dict[str, Any]:
        """The results, as `--json` writes them."""
        from .results import to_json

        return dict(json.loads(to_json(self._results)))

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each estimate: overall, and by threshold, class and slice."""
        import pandas

        kinds = {name: float if name in _NUMBERS else object for name in _COLUMNS}
        return pandas.DataFrame(list(self._estimates()), columns=_COLUMNS, dtype=object).astype(kinds)

    def to_html(self) -> str:
        return self._html

    def to_markdown(self) -> str:
        from .summaries import markdown

        return markdown(self._evaluation)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page; or, to a path that ends in .json or .md, the results or the summary."""
        from .results import to_json

        path = Path(os.path.expanduser(path))
        refuse_inputs([path], self._evaluation.inputs)
        writers = {".json": lambda: to_json(self._results), ".md": self.to_markdown}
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

    def _estimates(self) -> Iterator[dict[str, Any]]:
        for model in self._results["models"]:
            holders = [({"scope": "overall"}, model)]
            holders += [
                ({"scope": "threshold", "threshold": entry["threshold"]}, entry)
                for entry in model["thresholds"]
            ]
            holders += [
                ({"scope": "class", "class": label}, entry) for label, entry in model["per_class"].items()
            ]
            holders += [
                ({"scope": "slice", "slice_by": column, "slice": label}, entry)
                for column, slices in model.get("slices", {}).items()
                for label, entry in slices.items()
            ]
            holders += [({"scope": "training"}, model["training"])] if "training" in model else []
            for place, holder in holders:
                for key, suffix in (("metrics", ""), ("cross_fitted", ", cross-fitted")):
                    where = {"model": model["name"], **place, "scope": place["scope"] + suffix}
                    yield from (
                        where | {"metric": name, **figure} for name, figure in holder.get(key, {}).items()
                    )
