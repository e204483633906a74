"""Where each config's outputs go."""

import os
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.outputs import is_stream

_SUFFIXES = {
    "page": ".html",
    "json": ".json",
    "markdown": ".md",
    "metrics": ".metrics.json",
    "mistakes": ".mistakes.csv",
    "figures": "",
}

Paths = dict[str, Path]  # by kind of output


def destinations(configs: Sequence[Path], wanted: Mapping[str, str | None]) -> dict[Path, Paths]:
    """Each different config's paths. With several configs every option names a folder."""
    places = {Path(os.path.realpath(config.parent), config.name): config for config in configs}
    stems, several = _stems(list(places)), len(places) > 1
    found: dict[Path, Paths] = {config: {} for config in places.values()}
    for kind, text in {"page": "reports/", **{k: v for k, v in wanted.items() if v is not None}}.items():
        option = "-o" if kind == "page" else f"--{kind}"
        if not text:
            raise ReportgenError(f"{option}: the path is empty. Give one, or leave the option out.")
        folder = text.endswith(("/", os.sep)) or os.path.isdir(text)
        if several and not folder and Path(text).suffix:
            raise ReportgenError(
                f"{option} {text}: several configs cannot share one file. Give a folder, ending in /."
            )
        inside = several or (folder and kind != "figures")
        for paths, stem in zip(found.values(), stems):
            paths[kind] = Path(text, stem + _SUFFIXES[kind]) if inside else Path(text)
    files = [os.path.realpath(p) for paths in found.values() for p in paths.values() if not is_stream(p)]
    if len(set(files)) < len(files):
        raise ReportgenError("Two outputs have the same path. Give each its own.")
    return found


def _stems(configs: list[Path]) -> list[str]:
    """Each config's name. Namesakes get the folders that tell them apart, and failing that a number."""
    taken: dict[str, str] = {}  # by the folded name, since some file systems ignore case
    for config in configs:
        alike = [other.parent.parts for other in configs if other.stem.casefold() == config.stem.casefold()]
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*alike))))
        stem = name = "-".join([*config.parent.parts[max(shared, 1) :], config.stem])
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken[name.casefold()] = name
    return list(taken.values())
