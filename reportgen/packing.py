"""The results as JSON text, and packed for the page. `stored.py` reads both."""

import base64
import json
import uuid
import zlib
from collections.abc import Iterator

from .sparse import SparseMatrix


def json_parts(results: object) -> Iterator[str]:
    """The JSON text in pieces, so that it need not all be in memory."""
    sparse: list[SparseMatrix] = []
    mark = uuid.uuid4().hex

    def set_aside(matrix: SparseMatrix) -> str:
        sparse.append(matrix)
        return mark

    text = json.dumps(results, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=set_aside)
    *befores, last = text.split(f'"{mark}"')
    for before, matrix in zip(befores, sparse):
        yield before
        yield from matrix.json_parts()
    yield last


def pack(results: object) -> str:
    """For the page: gzip, since a thousand classes have a million cells, then base64."""
    gzip = zlib.compressobj(8, wbits=31, strategy=zlib.Z_FILTERED)  # which suits digits
    packed = bytearray().join([*(gzip.compress(part.encode()) for part in json_parts(results)), gzip.flush()])
    packed[9] = 255  # the header's operating system, which would differ between machines
    return base64.b64encode(packed).decode()
