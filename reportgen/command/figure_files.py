"""Telling the figures that reportgen wrote from the user's files.

Each figure carries a seal: a comment with a hash of its name and content. One that has been renamed, edited
or copied under another name no longer matches its seal, and is the user's.
"""

import hashlib
import re
import zlib
from collections.abc import Container
from pathlib import Path

_SEAL = re.compile(rb"reportgen figure [0-9a-f]{64}")
_ENDINGS = {".png": b"\0\0\0\0IEND", ".svg": b"</svg>", ".pdf": b"startxref"}  # a seal stands before these
_MOST_BYTES = 16 << 20


def sealed(name: str, image: bytes) -> bytes:
    suffix, digest = Path(name).suffix, hashlib.sha256(name.encode(errors="replace") + image).hexdigest()
    body, ending, rest = image.rpartition(_ENDINGS[suffix])
    return body + _comment(suffix, f"reportgen figure {digest}".encode()) + ending + rest


def stale(folder: Path, current: Container[Path]) -> list[Path]:
    """The figures in this folder that an earlier run wrote, and that are as it left them."""
    others = [path for suffix in _ENDINGS for path in folder.glob(f"*{suffix}") if path not in current]
    return sorted(filter(_has_its_seal, others))


def _has_its_seal(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _MOST_BYTES:
            return False
        content = path.read_bytes()
    except OSError:
        return False
    seal = _SEAL.search(content)
    if seal is None or path.suffix not in _ENDINGS:
        return False
    return sealed(path.name, content.replace(_comment(path.suffix, seal[0]), b"")) == content


def _comment(suffix: str, text: bytes) -> bytes:
    if suffix == ".png":
        chunk = b"tEXtComment\0" + text
        return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return b"<!-- %b -->\n" % text if suffix == ".svg" else b"%% %b\n" % text
