"""Each gate with its result."""

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Lead, Shown, View


def show(view: View) -> Shown | None:
    if not (gates := view.results["gates"]):
        return None
    failed = dict.fromkeys(w.lower(gate["metric"]) for gate in gates if not gate["passed"])
    rows = []
    for gate in gates:
        result = Cell("✓ Passed", style="passed") if gate["passed"] else Cell("✗ Failed", style="failed")
        rows.append(Row([Cell(gate["rule"]), result, Cell(gate["text"])]))
    columns = t.headings("Condition", "Result", "Measured")
    return Shown(
        lead=Lead(
            f"{gate_line(view).removesuffix('.')}, on {w.joined(failed)}." if failed else gate_line(view)
        ),
        tables=[Table("The conditions that were set for this review", columns, rows, "prose cards")],
    )


def gate_line(view: View) -> str:
    """Empty where there are no gates."""
    gates = view.results["gates"]
    failed = sum(not gate["passed"] for gate in gates)
    if len(gates) < 2:
        return f"The gate {'fails' if failed else 'passes'}." if gates else ""
    if failed in (0, len(gates)):
        return f"{'Both' if len(gates) == 2 else f'All {len(gates)}'} gates {'fail' if failed else 'pass'}."
    return f"{failed} of {len(gates)} gates {'fails' if failed == 1 else 'fail'}."
