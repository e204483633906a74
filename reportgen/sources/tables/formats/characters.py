"""Labels of one character, such as 0 and 1, which are parsed as bytes and so need no hashing."""

import numpy as np
import pyarrow as pa

from reportgen.sources.tables.arrow import as_numpy, from_numpy, from_texts

from .base import Values

BYTE = pa.binary(1)


def as_labels(values: Values) -> Values:
    """The dictionary that parsing them as text gives. Like that, it raises where they are no UTF-8."""
    parts = [as_numpy(chunk.view(pa.uint8()), 0).astype(np.uint8, copy=False) for chunk in values.chunks]
    text = b"".join(part.data for part in parts)
    joined = np.frombuffer(text, np.uint8)
    if (highest := joined.max(initial=0)) > 127:
        raise pa.ArrowInvalid("invalid UTF-8")
    occurring = [byte for byte in range(joined.min(initial=127), highest + 1) if byte in text]
    used = bytes(sorted(occurring, key=text.index))
    codes = np.frombuffer(text.translate(bytes.maketrans(used, bytes(range(len(used))))), np.int8)
    labels = from_texts([label.strip("\0") for label in used.decode()])  # an empty cell holds a zero byte
    return pa.chunked_array([pa.DictionaryArray.from_arrays(from_numpy(codes), labels, safe=False)])
