"""`reportgen init`: a short config from a data file's columns, with a mark where only the user can know."""

import glob
import os
import re
import shlex
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from reportgen import wording as w
from reportgen.config import Config, load_config
from reportgen.config.yaml_text import UNDECIDED
from reportgen.errors import ReportgenError
from reportgen.sources.tables import files
from reportgen.sources.tables.formats.base import Options
from reportgen.sources.tables.table import Table

from .draft import Draft
from .lines import Line, scalar, sequence, undecided, under
from .survey import Survey, look_at

_WILDCARD = re.compile(r"[*?[]")


def write_config(data: str, output: Path | None, encoding: str = "utf-8") -> str:
    """`data` is anything that `dataset.path` may be. Returns what to tell the user."""
    # A stand-in, whose paths start from the working folder.
    here = load_config({"dataset": {"target": "label", "encoding": encoding}, "model": {"score": "score"}})
    built_in = data.startswith(files.SKLEARN)
    paths = files.matching(here, data) if data and not built_in else []
    if not paths and not built_in:
        raise ReportgenError(f"{data}: there is no such file. Check the path.")
    name = _name(data)
    output = output or Path(f"{name}.yaml")
    if os.path.lexists(output):
        raise ReportgenError(f"{output}: this exists, and is not overwritten. Name another with -o.")
    if built_in:
        reading, draft = list[Line](), Draft(data, Survey(Table.open(here, data, data, Options())))
    else:
        reading, draft = _read(data, paths, here.dataset.encoding)
    path = Line("path", scalar(data if built_in else _seen_from(output, data)))
    lines = [Line("title", scalar(name)), *under("dataset", [path, *reading, *draft.dataset]), *draft.rest]
    _create(output, "".join(f"{line}\n" for line in lines), here, data)
    left = [f"  line {number}: {str(line).strip()}" for number, line in enumerate(lines, 1) if line.open]
    step = f"reportgen run {shlex.quote(str(output))}"
    if left:
        more = [f"  … and {len(left) - 10:,} more"] * (len(left) > 10)
        ask = f"Replace {UNDECIDED} in {w.plural(len(left), 'place')}, where only you can know:"
        return "\n".join([f"Wrote {output}.", *draft.notes, ask, *left[:10], *more, f"Then: {step}"])
    return "\n".join([f"Wrote {output}.", *draft.notes, f"Check it, then: {step}"])


def _read(data: str, paths: list[Path], encoding: str) -> tuple[list[Line], Draft]:
    """The lines that say how to read the file, and the rest of the config."""
    found = look_at(data, paths, encoding)
    lines = [Line("encoding", encoding)] * (encoding != "utf-8")
    if len(found.sheets) > 1:
        lines.append(undecided("sheet", "The columns here are those of the first", found.sheets))
    if found.options.columns:
        lines.append(Line("columns", sequence(found.options.columns), "The file has no header."))
    return lines, Draft(data, found)


def _fixed_part(data: str) -> tuple[Path, tuple[str, ...]]:
    """The path up to the first wildcard, and the rest."""
    path = Path(os.path.expanduser(data))
    fixed = path.parts if path.exists() else tuple(takewhile(lambda p: not _WILDCARD.search(p), path.parts))
    return Path(*fixed), path.parts[len(fixed) :]


def _name(data: str) -> str:
    """The file's name without its suffixes; for a glob, the folder's."""
    name = os.path.basename(os.path.abspath(_fixed_part(data.removeprefix(files.SKLEARN))[0]))
    return Path(re.sub(r"(?i)\.gz$", "", name)).stem or "report"


def _seen_from(config: Path, data: str) -> str:
    fixed, pattern = _fixed_part(data)
    real = fixed.parent.resolve() / fixed.name  # a link to the data stays that link
    with suppress(ValueError):  # on another drive
        real = Path(os.path.relpath(real, config.parent.resolve()))
    text = Path(glob.escape(str(real)) if pattern else real, *pattern).as_posix()
    return f"./{text}" if text.startswith(("~", files.SKLEARN)) else text


def _create(output: Path, text: str, here: Config, data: str) -> None:
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with output.open("xb") as file:
            file.write(text.encode())
    except OSError as error:
        raise ReportgenError(
            f"{output}: cannot be written ({error.strerror}). Name another with -o."
        ) from None
    if any(map(output.samefile, files.matching(here, data))):
        output.unlink()
        raise ReportgenError(f"{output}: there it would be read as a part of {data}. Name another with -o.")
