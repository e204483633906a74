"""`reportgen run`. A child process reads and measures while this one gets ready to draw."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy  # noqa: F401  (imported once, before the fork, for both processes)

from reportgen import progress
from reportgen.errors import DONE, GATE_FAILED, ReportgenError
from reportgen.outputs import Content, refuse_inputs, remove_all, write_all
from reportgen.pipeline import Evaluation, evaluation_of

from . import figure_files
from .destinations import Paths, destinations
from .failures import explained
from .workers import Child, Send, portable

if TYPE_CHECKING:
    from .terminal import ProgressDisplay


@dataclass(frozen=True)
class Options:
    settings: Sequence[str]
    figure_format: str
    trust_pickle: bool
    quiet: bool
    mistakes: bool = False  # whether every wrong row is to be listed


def run(configs: Sequence[Path], wanted: dict[str, str | None], options: Options) -> int:
    """`wanted` holds the path given for each kind of output. Returns the worst exit status."""
    _refuse_missing(configs)
    outputs = destinations(configs, wanted)
    runner, waiting, worst = _Runner(options, len(outputs) > 1, set(outputs)), list(outputs), DONE
    while waiting:  # a config that takes the child down leaves the rest to a new one
        with Child(_evaluate_each, waiting, options) as evaluator:
            while waiting and not evaluator.lost:
                config = waiting.pop(0)
                worst = max(worst, runner.finish(evaluator, config, outputs[config]))
    return worst


def _refuse_missing(configs: Sequence[Path]) -> None:
    """Before any work, so that a mistyped name does not wait for the configs ahead of it."""
    if missing := [config for config in configs if not os.path.exists(config) or os.path.isdir(config)]:
        raise ReportgenError(
            "\n".join(f"{config}: there is no such config file. Check the path." for config in missing)
        )


@dataclass
class _Runner:
    options: Options
    several: bool
    inputs: set[Path]

    def finish(self, evaluator: Child, config: Path, paths: Paths) -> int:
        """Wait for the next config's results, write its outputs and say how it went."""
        from reportgen import summaries

        from .terminal import say

        def complain(text: str) -> None:
            say(f"{config}: {text}" if self.several and str(config) not in text else text, error=True)

        try:
            evaluation = self._write(evaluator, paths)
        except Exception as error:
            message, status = explained(error)
            complain(message)
            return status
        if not self.options.quiet:
            say(summaries.terminal(evaluation))
        for line in summaries.failed_gates(evaluation.results):
            complain(line)
        if not self.options.quiet:
            say(f"\nReport: {paths['page']}" + "\n" * self.several)
        return DONE if evaluation.results["passed"] else GATE_FAILED

    def _write(self, evaluator: Child, paths: Paths) -> Evaluation:
        from .terminal import ProgressDisplay

        with closing(ProgressDisplay(self.options.quiet)) as display:
            evaluation = self._next(evaluator, display)
            self.inputs.update(evaluation.inputs)
            display.show("Drawing the page")
            contents = _contents(evaluation, paths, self.options.figure_format)
        refuse_inputs(contents, self.inputs)
        write_all(contents)
        if "figures" in paths:
            remove_all(figure_files.stale(paths["figures"], contents))
        return evaluation

    def _next(self, evaluator: Child, display: "ProgressDisplay") -> Evaluation:
        from reportgen.page import prepare

        step: tuple[str, float | None] = ("Starting", None)
        chores = prepare()
        while True:
            if not evaluator.ready(0):  # a step with another waiting behind it is over
                display.show(*step)
                if next(chores, None):
                    continue
            if evaluator.ready(0.1):
                message = evaluator.receive()
                if isinstance(message, Evaluation):
                    return message
                if isinstance(message, Path):
                    self.inputs.add(message)
                else:
                    step = message


def _evaluate_each(send: Send, configs: list[Path], options: Options) -> None:
    """Sends the files that must not be replaced, then for each config its steps and its outcome."""
    progress.listener.set(lambda *step: send(step))
    if len(configs) > 1:
        from reportgen.config import load_config
        from reportgen.sources.tables.files import inputs

        for config in filter(os.path.isfile, configs):
            with suppress(Exception):  # it is reported in its turn
                for path in inputs(load_config(config, options.settings)):
                    send(path)
    for config in configs:
        try:
            send(_evaluated(config, options))
        except Exception as error:
            send(portable(error))


def _evaluated(config: Path, options: Options) -> Evaluation:
    found = evaluation_of(config, trust_pickle=options.trust_pickle, settings=options.settings)
    return replace(found, mistakes_csv=found.mistakes.csv()) if options.mistakes and found.mistakes else found


def _contents(evaluation: Evaluation, paths: Paths, figure_format: str) -> dict[Path, Content]:
    from reportgen import summaries
    from reportgen.flat_metrics import flat_metrics
    from reportgen.packing import json_parts
    from reportgen.page import Page

    from .painters import paint_on_all_cores

    page = Page(evaluation)
    contents: dict[Path, Content] = {
        paths["page"]: page.html(partial(paint_on_all_cores, meanwhile=page.get_ahead))
    }
    writers: dict[str, Callable[..., Content]] = {
        "json": lambda e: json_parts(e.results),
        "mistakes": lambda e: e.mistakes_csv,
        "markdown": summaries.markdown,
        "metrics": lambda e: json.dumps(flat_metrics(e.results), indent=2) + "\n",
    }
    contents |= {paths[kind]: write(evaluation) for kind, write in writers.items() if kind in paths}
    if "figures" in paths:
        for name, image in page.figures(paint_on_all_cores, figure_format).items():
            contents[paths["figures"] / name] = figure_files.sealed(name, image)
    return contents
