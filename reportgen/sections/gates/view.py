"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import View


def gates(view: View) -> str:
    failed = dict.fromkeys(w.lower(gate["metric"]) for gate in view.results["gates"] if not gate["passed"])
    return gate_line(view).removesuffix(".") + f", on {w.joined(failed)}" * bool(failed) + "."


def gate_line(view: View) -> str:
    """Empty where there are no gates."""
    gates = view.results["gates"]
    failed = sum(not gate["passed"] for gate in gates)
    if len(gates) < 2:
        return f"The gate {'fails' if failed else 'passes'}." if gates else ""
    if failed in (0, len(gates)):
        return f"{'Both' if len(gates) == 2 else f'All {len(gates)}'} gates {'fail' if failed else 'pass'}."
    return f"{failed} of {len(gates)} gates {'fails' if failed == 1 else 'fail'}."


def applies(view: View) -> bool:
    return bool(view.results["gates"])


def charts(view: View) -> Iterator[Chart]:
    yield from ()
