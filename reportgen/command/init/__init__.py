"""`reportgen init`: a short config from a data file's columns, with a mark where only the user can know."""

import glob
import os
import re
import shlex
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from reportgen.config import Config, load_config
from reportgen.config.yaml_text import UNDECIDED
from reportgen.errors import ReportgenError
from reportgen.labels import as_number
from reportgen.outputs import write_all
from reportgen.sources.tables import files
from reportgen.sources.tables.formats.base import Options
from reportgen.sources.tables.table import Table
from reportgen.wording import plural

from .draft import draft
from .lines import Line, ask, scalar, sequence, some, under
from .survey import read_facts

_WILDCARD = re.compile(r"[*?[]")


def write_config(data: str, output: Path | None, encoding: str = "utf-8") -> str:
    """`data` is anything that `dataset.path` may be. Returns what to tell the user."""
    # A stand-in, whose paths start from the working folder.
    here = load_config({"dataset": {"target": "label", "encoding": encoding}, "model": {"score": "score"}})
    built_in = data.startswith(files.SKLEARN)
    if not (built_in or (data and files.matching(here, data))):
        raise ReportgenError(f"{data}: there is no such file. Check the path.")
    output = output or Path(f"{_name(data)}.yaml")
    if os.path.lexists(output):
        raise ReportgenError(f"{output}: this exists, and is not overwritten. Name another with -o.")
    reading, table = _open(here, data)
    dataset, rest, unused = draft(data, read_facts(here, table))
    path = Line(f"path: {scalar(data if built_in else _seen_from(output, data))}")
    lines = [Line(f"title: {scalar(_name(data))}"), *under("dataset", [path, *reading, *dataset]), *rest]
    write_all({output: "".join(f"{line}\n" for line in lines)})
    if any(map(output.samefile, files.matching(here, data))):
        output.unlink()
        raise ReportgenError(f"{output}: there it would be read as a part of {data}. Name another with -o.")
    told, step = [f"Wrote {output}."], f"reportgen run {shlex.quote(str(output))}"
    if unused:
        told.append(f"Not used: {some(column.yaml for column in unused)}.")
    if left := [f"  line {number}: {str(line).strip()}" for number, line in enumerate(lines, 1) if line.open]:
        told += [f"Replace {UNDECIDED} in {plural(len(left), 'place')}, where only you can know:", *left[:20]]
    return "\n".join([*told, f"Then: {step}" if left else f"Check it, then: {step}"])


def _open(here: Config, data: str) -> tuple[list[Line], Table]:
    """The lines that say how to read the file, and its table."""
    options = Options(encoding=here.dataset.encoding)
    lines = [] if options.encoding == "utf-8" else [Line(f"encoding: {options.encoding}")]
    if len(sheets := _sheets(here.resolve(data))) > 1:
        options = replace(options, sheet=sheets[0])
        titles = dict.fromkeys(map(scalar, sheets), "")
        lines.append(ask("sheet", "The lines below suppose the first", titles))
    table = Table.open(here, data, "init", options)
    numbers = [number for cell in table.header if (number := as_number(cell)) is not None]
    mostly = 2 * len(numbers) >= len(table.header)
    if mostly and (len(numbers) == len(table.header) == 2 or any(number % 1 for number in numbers)):
        header = [f"column_{n + 1}" for n in range(len(table.header))]
        lines.append(Line(f"columns: {sequence(header)}", "The file has no header."))
        table = Table.open(here, data, "init", replace(options, columns=header))
    return lines, table


def _sheets(path: Path) -> list[str]:
    """Those of a workbook that show a table."""
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        with suppress(CalamineError, OSError):  # the table's reader says what is wrong
            book = CalamineWorkbook.from_path(path)
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            return [name for name in shown if book.get_sheet_by_name(name, load_merged_cells=False).width > 1]
    return []


def _fixed_part(data: str) -> tuple[Path, tuple[str, ...]]:
    """The path up to the first wildcard, and the rest."""
    path = Path(os.path.expanduser(data))
    fixed = path.parts if path.exists() else tuple(takewhile(lambda p: not _WILDCARD.search(p), path.parts))
    return Path(*fixed), path.parts[len(fixed) :]


def _name(data: str) -> str:
    """The file's name without its suffixes; for a glob, the folder's."""
    name = os.path.basename(os.path.abspath(_fixed_part(data.removeprefix(files.SKLEARN))[0]))
    return Path(re.sub(r"(?i)\.(gz|bz2|xz|zst|lz4|br|zip)$", "", name)).stem or "report"


def _seen_from(config: Path, data: str) -> str:
    fixed, pattern = _fixed_part(data)
    real = fixed.parent.resolve() / fixed.name  # a link to the data stays that link
    with suppress(ValueError):  # on another drive
        real = Path(os.path.relpath(real, config.parent.resolve()))
    text = Path(glob.escape(str(real)) if pattern else real, *pattern).as_posix()
    return f"./{text}" if text.startswith(("~", files.SKLEARN)) else text
