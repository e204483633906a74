"""What a file's name and first bytes say that it is."""

import re
from pathlib import PurePath

from reportgen.errors import ReportgenError

# By ending. Any other file is taken for delimited text.
FORMATS = {
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "json"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], "workbook"),
    **dict.fromkeys([".feather", ".arrow", ".arrows", ".ipc"], "feather"),
    ".npz": "npz",
}
COMPRESSIONS = {
    ".gz": "gzip",
    ".gzip": "gzip",
    ".bz2": "bz2",
    ".zst": "zstd",
    ".zstd": "zstd",
    ".lz4": "lz4",
    ".br": "brotli",
    ".xz": "xz",
    ".zip": "zip",
    ".snappy": "snappy",
}

_OTHER_ENDINGS = """.7z .arff .avro .db .dta .h5 .hdf5 .joblib .mat .npy .orc .pickle .pkl .pt .rar .rda
.rdata .rds .sas7bdat .sav .sqlite .tar .tgz .xlsb .xpt""".split()
# The first bytes of files that are no delimited text: what each is, and the ending under which it is read.
_SIGNATURES = {
    rb"PAR1[\x15\x19]": ("Parquet", ".parquet"),
    rb"ARROW1\0\0|\xff\xff\xff\xff": ("Arrow", ".arrow"),
    rb"PK\x03\x04": ("a workbook or a zip archive", ".xlsx, .npz or .zip"),
    rb"\xd0\xcf\x11\xe0": ("an old workbook, or one with a password", ".xls"),
    rb"\x1f\x8b": ("a gzip file", ".gz"),
    rb"BZh\d1AY": ("a bzip2 file", ".bz2"),
    rb"\x28\xb5\x2f\xfd": ("a Zstandard file", ".zst"),
    rb"\xfd7zXZ": ("an xz file", ".xz"),
    rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s": ("ARFF", None),
    rb"RD[ABX]\d\n|X\n\0\0": ("R data", None),
    rb"\x80[\x02-\x05]": ("a pickle", None),
    rb"\x93NUMPY": ("a bare numpy array", None),
    rb"\x89HDF": ("HDF5", None),
    rb"SQLite format": ("an SQLite database", None),
    rb"Obj\x01": ("Avro", None),
    rb"%PDF-": ("a PDF", None),
    rb"(?i)\s*<(!doctype|html|\?xml)": ("HTML or XML", None),
    rb"version https://git-lfs": ("a Git LFS pointer", None),
}
_LITTER = re.compile(
    r"_[^=]*|\..*|~\$.*|.*~|#.*#|.*\.(bak|backup|old|orig|tmp|temp|swp|crc|crdownload|_copying_)"
    r"|.*_\$folder\$|thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)


def ending(name: str) -> str:
    return PurePath(name).suffix.lower()


def stem(name: str) -> str:
    """The name without the endings that give its format and compression."""
    while ending(name) in FORMATS or ending(name) in COMPRESSIONS:
        name = PurePath(name).stem
    return name


def is_litter(name: str) -> bool:
    """Whether a file or folder is a tool's marker, lock, backup or unfinished work."""
    return bool(_LITTER.fullmatch(name))


def refuse_unless_text(name: str, suffix: str, start: bytes) -> None:
    if suffix in _OTHER_ENDINGS:
        raise not_a_table(name, f"a file of the kind {suffix}")
    for signature, (kind, proper) in _SIGNATURES.items():
        if re.match(signature, start):
            if proper:
                raise not_a_table(name, f"{kind} under another name", f"Give it the ending {proper}.")
            raise not_a_table(name, kind)


def not_a_table(name: str, kind: str, advice: str = "Save it as one of those.") -> ReportgenError:
    return ReportgenError(
        f"{name}: this is {kind}, not a table that reportgen reads. It reads files of CSV, TSV, Parquet, "
        f"Arrow, JSON, JSON Lines, xlsx and npz, also compressed. {advice}"
    )
