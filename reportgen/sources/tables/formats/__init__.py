"""Opening a file in whichever format its name says. Each format's library is imported only for it."""

import re
from pathlib import Path

from reportgen.errors import ReportgenError

from .base import Options, Source

_NOT_TABLES = ".zip .pkl .pickle .joblib .npy .npz .feather .arrow .orc .avro .rds .bz2 .xz .zst".split()


def open_source(path: Path, name: str, options: Options) -> Source:
    suffix = Path(re.sub(r"\.(gz|gzip|snappy)$", "", path.name.lower())).suffix
    if suffix in (".parquet", ".pq"):
        from .parquet import Parquet

        return Parquet(path, name, options)
    if suffix in (".jsonl", ".ndjson", ".json"):
        from .json_lines import JsonLines

        return JsonLines(path, name, options)
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        from .workbook import Workbook

        return Workbook(path, name, options)
    if suffix in _NOT_TABLES:
        raise ReportgenError(
            f"{name}: {suffix} files are not read. Save it as CSV, Parquet, JSON Lines or xlsx."
        )
    from .delimited import Delimited

    return Delimited(path, name, options)
