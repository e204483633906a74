"""Opening a file in whichever format its name says. Each format's library is imported only for it."""

from pathlib import Path

from .base import Options, Source
from .kinds import FORMATS, refuse_unless_text
from .stored import unpacked


def open_source(path: Path, name: str, options: Options) -> Source:
    file = unpacked(path, name)
    kind = FORMATS.get(file.ending)
    if kind == "parquet":
        from .parquet import Parquet

        return Parquet(file, name)
    if kind == "feather":
        from .feather import Feather

        return Feather(file, name)
    if kind == "npz":
        from .npz import Npz

        return Npz(file, name)
    if kind == "workbook":
        from .workbook import Workbook

        return Workbook(file, name, options)
    refuse_unless_text(name, file.ending, file.first(1 << 16))
    if kind == "json":
        from .json_records import open_json

        return open_json(file, name, options)
    from .delimited import Delimited

    return Delimited(file, name, options)
