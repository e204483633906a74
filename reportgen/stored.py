"""Reading the results of a stored report, which any release may have written, from its page or its JSON."""

import base64
import gzip
import io
import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from .errors import ReportgenError
from .results import SCHEMA, Results

MOST_BYTES = 256 << 20  # of a file, and of its results once unpacked

_OPENING = b'<script type="application/gzip" id="reportgen-results">'
_MADE_BY = b'<meta name="generator" content="reportgen '
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_IN_EVERY_RELEASE: dict[str, Any] = {
    "title": str,
    "task": str,
    "rows": int | float,
    "classes": list,
    "confidence_level": float,
    "data": dict,
    "baseline": dict,
    "models": list,
    "gates": list,
    "findings": list,
    "card": dict,
    "provenance": dict,
}


class NotAReportError(ReportgenError):
    """The file is something else, as opposed to a report that is damaged."""


def read_results(path: Path) -> Results:
    """The results in a page or a JSON file, as they were stored: keys of later releases may be absent."""
    content = _content(path)
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return _from_page(path, content)
    with refusing_damage(path):
        results = json.loads(content)
        if "schema" not in results:
            raise NotAReportError(f"{path}: these are not the results that `reportgen run --json` writes.")
        return _checked(path, results)


def read_page(path: Path) -> tuple[bytes, Results]:
    """A report's page, and the results in it."""
    page = _content(path)
    return page, _from_page(path, page)


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Blames the file for what goes wrong while its results are taken apart."""
    try:
        yield
    except (*_DAMAGE, gzip.BadGzipFile, EOFError, zlib.error):
        raise ReportgenError(
            f"{path}: this report is damaged: it is cut short, or its results cannot be read. Restore it, "
            "or write it again with `reportgen run`."
        ) from None


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise ReportgenError(f"{path}: this is a folder. Give a report's file.")
        if not path.is_file():
            raise ReportgenError(f"{path}: there is no such file. Check the path.")
        if path.stat().st_size > MOST_BYTES:
            raise NotAReportError(f"{path}: at over {MOST_BYTES >> 20} MB, this is no reportgen report.")
        return path.read_bytes()
    except OSError as error:
        raise ReportgenError(f"{path}: cannot be read ({error.strerror}).") from None


def _from_page(path: Path, page: bytes) -> Results:
    """The inverse of `packing.pack`."""
    if _OPENING not in page and _MADE_BY not in page[:2000]:
        raise NotAReportError(f"{path}: this is not a page that `reportgen run` wrote. Check the path.")
    with refusing_damage(path):
        start = page.rindex(_OPENING) + len(_OPENING)
        end = page.index(b"</script>", start)
        if page.rfind(b"</html>") < end:
            raise ValueError("the page is cut short")
        with gzip.open(io.BytesIO(base64.b64decode(page[start:end]))) as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise ReportgenError(f"{path}: its results unpack to over {MOST_BYTES >> 20} MB, the limit.")
        return _checked(path, json.loads(text))


def _checked(path: Path, results: Any) -> Results:
    """Checks the top-level keys, and each model's name and overall figures."""
    schema = results["schema"]
    if type(schema) is not int or schema < 1:
        raise ValueError("no schema")
    if schema > SCHEMA:
        raise ReportgenError(
            f"{path}: its results have schema {schema}, which is newer than this reportgen reads "
            f"({SCHEMA}). Upgrade reportgen."
        )
    if not all(isinstance(results[key], kind) for key, kind in _IN_EVERY_RELEASE.items()):
        raise ValueError("a key of the wrong type")
    if not results["models"] or not all(isinstance(model["name"], str) for model in results["models"]):
        raise ValueError("no models")
    for model in results["models"]:
        for figure in [*model["metrics"].values(), *model.get("cross_fitted", {}).values()]:
            numbers = [figure["value"], figure.get("low"), figure.get("high")]
            if not all(number is None or math.isfinite(number) for number in numbers):
                raise ValueError("a figure that is no number")
    return cast(Results, results)
