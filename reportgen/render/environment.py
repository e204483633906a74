"""The Jinja2 environment that every output shares."""

import base64
import hashlib
from functools import cache
from importlib import resources

from jinja2 import Environment, FunctionLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from reportgen import wording
from reportgen.results import honest
from reportgen.stats.catalogue import METRICS
from reportgen.version import VERSION

from . import chart, formulas, table

_ALWAYS_USED = (
    "page macros summary data null-accuracy confusion-matrix metrics thresholds curves calibration "
    "classes methods"
)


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
        "honest": honest,
        "look": chart.look,
    }
    found.globals |= {
        "tables": table,
        "source": source,
        "policy": policy,
    }
    found.globals |= {"formulas": formulas, "data_url": data_url}
    return found


def compile_templates() -> None:
    """Get ahead with the templates that every page needs."""
    for name in _ALWAYS_USED.split():
        environment().get_template(f"{name}.html" if name in ("page", "macros") else f"sections/{name}.html")
