"""The Jinja2 environment that every output shares."""

import base64
import hashlib
import re
from functools import cache
from importlib import resources

from jinja2 import Environment, FunctionLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from reportgen import wording
from reportgen.stats.catalogue import METRICS
from reportgen.version import VERSION


def source(name: str) -> str:
    return resources.files("reportgen").joinpath("templates", name).read_text(encoding="utf-8")


def policy(script: str | None = None) -> str:
    """A content security policy that allows no request, and no script but the page's own."""
    allowed = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
    )
    if script is None:
        return allowed
    return (
        f"{allowed}; script-src "
        f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
    )


def data_url(png: bytes) -> Markup:
    return Markup("data:image/png;base64," + base64.b64encode(png).decode())


def unbroken(sentence: str) -> Markup:
    """Keeps a period's name, such as 2026-04 or 2026-W14, on one line with its punctuation."""
    period = r"(?<!\S)\d{4}-[WQ]?\d\d?(-\d\d)?[.,:;]?(?!\S)"
    return Markup(re.sub(period, r'<span class="period">\g<0></span>', str(escape(sentence))))


@cache
def environment() -> Environment:
    found = Environment(
        loader=FunctionLoader(source),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # folding constants takes longer than it saves in a single render
    )
    found.globals |= {
        "w": wording,
        "METRICS": METRICS,
        "VERSION": VERSION,
        "source": source,
        "policy": policy,
        "data_url": data_url,
    }
    found.filters["unbroken"] = unbroken
    return found
