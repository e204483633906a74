"""numpy's archive of named arrays. Each is loaded only if it is used, and none is ever unpickled."""

import zipfile
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy

from reportgen.errors import ReportgenError, quoted

from .base import Source, Style, Values, refuse_uneven
from .sequences import to_values
from .stored import Stored, unpacking


class Npz(Source):
    style, has_blank_rows = Style(typed=True), False

    def __init__(self, file: Stored, name: str) -> None:
        self.name, self._file = name, file
        self._objects: set[str] = set()
        shapes = {}
        with unpacking(), file.open() as stream, zipfile.ZipFile(stream) as archive:
            for member in archive.namelist():
                with archive.open(member) as array:
                    short = npy.read_magic(array) == (1, 0)
                    shape, _, kind = (npy.read_array_header_1_0 if short else npy.read_array_header_2_0)(
                        array
                    )
                key = member.removesuffix(".npy")
                if kind.hasobject:
                    self._objects.add(key)
                if len(shape) in (1, 2):
                    shapes[key] = shape
        if not shapes:
            raise ReportgenError(
                f"{name}: it holds no array of one or two dimensions. Save one for each column."
            )
        self.header = list(shapes)
        wide = [len(shape) == 2 and shape[1] > 1 for shape in shapes.values()]
        self.nested = {position: pa.list_(pa.float64()) for position in range(len(wide)) if wide[position]}

    def read(self, positions: Sequence[int], numeric: Collection[int]) -> list[Values]:
        keys = [self.header[position] for position in positions]
        for key in self._objects.intersection(keys):
            raise ReportgenError(
                f"{self.name}: {quoted(key)} holds Python objects, and loading those can run any code. Save "
                "it as numbers or text, with .astype(float) or .astype(str)."
            )
        with unpacking(), self._file.open() as stream, np.load(stream, allow_pickle=False) as arrays:
            columns = [to_values(arrays[key]) for key in keys]
        refuse_uneven(self.name, dict(zip(keys, columns)))
        return columns
