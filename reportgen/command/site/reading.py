"""From a finished page to what the index says of it."""

import base64
import gzip
import hashlib
import io
import json
import math
import re
import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen import wording as w
from reportgen.errors import ReportgenError
from reportgen.labels import tidy
from reportgen.render.verdict import gate_line
from reportgen.render.view import View
from reportgen.results import SCHEMA, Metrics, Results, honest
from reportgen.stats.catalogue import METRICS

GENERATOR = "reportgen-site"  # in an index's head, so that it is never taken for a report
MOST_BYTES = 256 << 20  # of a page, and of its results once unpacked

_OPENING = b'<script type="application/gzip" id="reportgen-results">'
_MADE_BY = b'<meta name="generator" content="'
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_MOST_NAMED = 20


@dataclass(frozen=True)
class Entry:
    """One report. Only what the index shows is kept of its results."""

    page: bytes
    address: str  # within the site
    title: str
    version: str
    date: str
    rows: str
    level: str
    passed: bool
    gates: str  # in words; empty if there are none
    models: dict[str, Metrics]
    headlines: list[str]
    baseline: dict[str, str]
    alarms: int
    auc: str | None
    cross_fitted: bool
    data_sha256: str
    labels_sha256: str


def read_reports(paths: Iterable[Path]) -> dict[Path, Entry]:
    """Every refused file is named in one error. Other sites' indexes are passed over."""
    found, refused = {}, []
    for path in paths:
        try:
            if entry := _read(path):
                found[path] = entry
        except ReportgenError as error:
            refused.append(f"{path}: {error}")
    if refused:
        more = [f"… and {len(refused) - _MOST_NAMED:,} more."] * (len(refused) > _MOST_NAMED)
        raise ReportgenError("\n".join(refused[:_MOST_NAMED] + more))
    return found


def _read(path: Path) -> Entry | None:
    try:
        if not path.is_file():
            raise ReportgenError("there is no such file or folder. Check the path.")
        if path.stat().st_size > MOST_BYTES:
            raise ReportgenError(f"at over {MOST_BYTES >> 20} MB, this is no reportgen report. Leave it out.")
        page = path.read_bytes()
    except OSError as error:
        raise ReportgenError(f"cannot be read ({error.strerror}).") from None
    start, head = page.rfind(_OPENING), page[:2000]
    if start < 0 and _MADE_BY + GENERATOR.encode() in head:
        return None
    if start < 0 and _MADE_BY + b"reportgen " not in head:
        raise ReportgenError(
            "this is not a page that `reportgen run` wrote. Leave it out, or move it from the folder."
        )
    try:
        if start < 0 or page.rfind(b"</html>") < start:
            raise ValueError("the page is cut short")
        return _entry(page, _unpack(page[start + len(_OPENING) : page.index(b"</script>", start)]))
    except (*_DAMAGE, OSError, EOFError, zlib.error):
        raise ReportgenError(
            "this report is damaged: it is cut short, or its results cannot be read. Write it again with "
            "`reportgen run`."
        ) from None


def _unpack(packed: bytes) -> Any:
    """The inverse of `results.pack`."""
    with gzip.open(io.BytesIO(base64.b64decode(packed))) as file:
        text = file.read(MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        raise ReportgenError(f"its results unpack to over {MOST_BYTES >> 20} MB, the limit. Leave it out.")
    results = json.loads(text)
    if type(schema := results["schema"]) is not int or schema < 1:
        raise ValueError("no schema")
    if schema > SCHEMA:
        raise ReportgenError(
            f"its results have schema {schema}, which is newer than this reportgen reads ({SCHEMA}). "
            "Upgrade reportgen."
        )
    return results


def _entry(page: bytes, results: Results) -> Entry:
    view, card, origin = View(results), results["card"], results["provenance"]
    title, version = _line(results["title"]) or "Untitled", _line(card.get("version", ""))
    if not view.headlines:
        raise ValueError("no figures")
    return Entry(
        page=page,
        address=f"reports/{slug(f'{title[:50]} {version[:20]}', hashlib.sha256(page).hexdigest()[:16])}.html",
        title=title,
        version=version,
        date=_line(card.get("date", "")),
        rows=w.plural(results["rows"], "row"),
        level=view.level,
        passed=all(gate["passed"] for gate in results["gates"]),
        gates=gate_line(view),
        models={model["name"].strip(): _checked(honest(model)) for model in view.models},
        headlines=view.headlines,
        baseline={name: view.baseline(name) for name in view.headlines},
        alarms=sum(finding["severity"] == "alarm" for finding in results["findings"]),
        auc=view.auc,
        cross_fitted=bool(view.having("cross_fitted")),
        data_sha256=origin["data_sha256"],
        labels_sha256=origin["labels_sha256"],
    )


def slug(text: str, digest: str) -> str:
    """A name that is safe in every file system and URL. The digest keeps it apart from all others."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return f"{'-'.join(re.findall('[a-z0-9]+', plain))[:80].rstrip('-') or 'report'}-{digest}"


def _line(text: str) -> str:
    return tidy(" ".join(text.split()))


def _checked(metrics: Metrics) -> Metrics:
    """Raises now, while the file's name is known, at a figure that could not be shown or drawn."""
    known = {name: figure for name, figure in metrics.items() if name in METRICS}
    for name, figure in known.items():
        numbers = [figure["value"], figure.get("low"), figure.get("high")]
        if not all(number is None or math.isfinite(number) for number in numbers):
            raise ValueError(name)
        w.with_interval(name, figure)
    return known
