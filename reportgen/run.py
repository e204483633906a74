"""`reportgen run`. A child process reads and measures while this one gets ready to draw."""

import os
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy  # noqa: F401  (imported once, before the fork, for both processes)

from . import progress
from .children import CAN_FORK, Child, ChildError, Send
from .errors import BUG, DONE, GATE_FAILED, WRONG_INPUT, ReportgenError, bug_report
from .outputs import refuse_inputs, write_all
from .pipeline import Evaluation, evaluation_of

if TYPE_CHECKING:
    from .render.page import Job
    from .terminal import ProgressDisplay

_SUFFIXES = {"page": ".html", "json": ".json", "markdown": ".md", "figures": ""}
_OPTIONS = {"page": "-o", "json": "--json", "markdown": "--markdown", "figures": "--figures"}


def run(configs: Sequence[Path], wanted: dict[str, str | None], trust_pickle: bool, quiet: bool) -> int:
    """`wanted` holds the path given for each kind of output. Returns the worst exit status."""
    configs = list({config.resolve(): config for config in configs}.values())
    destinations = _destinations(configs, wanted)
    with Child(_evaluate_each, configs, trust_pickle) as evaluator:
        from .render import page, painter  # noqa: F401  (the slowest imports, while the child works)
        from .terminal import ProgressDisplay

        runner = _Runner(evaluator, ProgressDisplay(quiet), quiet, list(configs))
        return max([runner.finish(paths) for paths in destinations])


@dataclass
class _Runner:
    evaluator: Child
    display: "ProgressDisplay"
    quiet: bool
    inputs: list[Path]

    def finish(self, paths: dict[str, Path]) -> int:
        """Wait for the next config's results, and write its outputs."""
        from .render import summaries

        try:
            try:
                evaluation = self._next()
                self.inputs += evaluation.inputs
                contents = _contents(evaluation, paths)
                refuse_inputs(contents, self.inputs)
                write_all(contents)
            finally:
                self.display.clear()
        except ReportgenError as error:
            print(summaries.printable(f"Error: {error}"), file=sys.stderr)
            return WRONG_INPUT
        except Exception as error:
            print(
                bug_report(str(error) if isinstance(error, ChildError) else traceback.format_exc()),
                file=sys.stderr,
            )
            return BUG
        if not self.quiet:
            print(summaries.terminal(evaluation.results), flush=True)
        for line in summaries.failed_gates(evaluation.results):
            print(line, file=sys.stderr, flush=True)
        if not self.quiet:
            print(f"\nReport: {paths['page']}", flush=True)
        return DONE if evaluation.results["passed"] else GATE_FAILED

    def _next(self) -> Evaluation:
        step: tuple[str, float | None] = ("Starting", None)
        while True:
            if self.evaluator.ready(0.1):
                message = self.evaluator.receive()
                if isinstance(message, Evaluation):
                    return message
                if isinstance(message, ReportgenError):
                    raise message
                step = message
            self.display.show(*step)


def _evaluate_each(send: Send, configs: list[Path], trust_pickle: bool) -> None:
    progress.listener.set(lambda *step: send(step))
    for config in configs:
        try:
            send(evaluation_of(config, trust_pickle=trust_pickle))
        except ReportgenError as error:
            send(error)
        except MemoryError:
            send(ReportgenError(f"{config}: there is not enough memory for this input."))
        except Exception:
            send(ChildError(traceback.format_exc()))


def _contents(evaluation: Evaluation, paths: dict[str, Path]) -> dict[Path, str | bytes]:
    from .render import summaries
    from .render.page import Page
    from .results import to_json

    page = Page(evaluation.results, evaluation.surfaces)
    contents: dict[Path, str | bytes] = {paths["page"]: page.html(_paint_on_all_cores)}
    writers: dict[str, Callable[..., str]] = {"json": to_json, "markdown": summaries.markdown}
    contents |= {paths[kind]: write(evaluation.results) for kind, write in writers.items() if kind in paths}
    if "figures" in paths:
        contents |= {paths["figures"] / name: png for name, png in page.figures(_paint_on_all_cores).items()}
    return contents


def _paint_on_all_cores(jobs: "Sequence[Job]") -> list[bytes]:
    from .render.environment import compile_templates
    from .render.page import paint_all

    cores = min(os.cpu_count() or 1, len(jobs), 4)
    if not CAN_FORK or cores < 2:
        return paint_all(jobs)
    images = [b""] * len(jobs)
    with ExitStack() as stack:
        painters = [
            stack.enter_context(Child(lambda send, n: send(paint_all(jobs[n::cores])), n))
            for n in range(cores)
        ]
        compile_templates()
        for number, painter in enumerate(painters):
            images[number::cores] = painter.receive()
    return images


def _destinations(configs: Sequence[Path], wanted: dict[str, str | None]) -> list[dict[str, Path]]:
    """Where each config's outputs go. With several configs every option names a folder."""
    given = {kind: path for kind, path in (wanted | {"page": wanted["page"] or "reports/"}).items() if path}
    found: list[dict[str, Path]] = [{} for _ in configs]
    for kind, text in given.items():
        folder = text.endswith(("/", os.sep)) or os.path.isdir(text)
        if len(configs) > 1 and not folder and Path(text).suffix:
            raise ReportgenError(
                f"{_OPTIONS[kind]} {text}: several configs cannot share one file. Give a folder."
            )
        for paths, stem in zip(found, _stems(configs)):
            inside = len(configs) > 1 or (folder and kind != "figures")
            paths[kind] = Path(text, stem + _SUFFIXES[kind]) if inside else Path(text)
    everything = [path.resolve() for paths in found for path in paths.values() if not path.is_char_device()]
    if len(set(everything)) < len(everything):
        raise ReportgenError("Two outputs have the same path. Give each its own.")
    return found


def _stems(configs: Sequence[Path]) -> list[str]:
    """Each config's name, with as many of its folders as it takes to tell it from the others."""
    stems = [config.stem for config in configs]
    for depth in range(2, max(len(config.resolve().parts) for config in configs) + 2):
        folded = [stem.casefold() for stem in stems]
        for index, config in enumerate(configs):
            if folded.count(folded[index]) > 1:
                folders = config.resolve().parts[1:-1]
                stems[index] = (
                    "-".join([*folders[1 - depth :], config.stem])
                    if depth <= len(folders) + 1
                    else f"{config.stem}-{index + 1}"
                )
    return stems
