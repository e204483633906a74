"""The short forms of a report: for the terminal, and as Markdown for a pull request."""

import re

from reportgen import wording as w
from reportgen.results import Results
from reportgen.stats.catalogue import METRICS

from .pipeline import Evaluation
from .render.view import View
from .sections.findings.view import listed
from .sections.gates.view import gate_line
from .sections.stability.earlier_view import earlier_of, sentence, unlike_previous
from .sections.summary.verdict import verdict

_FINDINGS = 5


def terminal(evaluation: Evaluation) -> str:
    results = evaluation.results
    view = View(results, evaluation.answers)
    table = _headline_table(view)
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = [results["title"], verdict(view), ""]
    lines += [
        "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in table
    ]
    lines += [""] + [f"! {text}" for text in _findings(view, notes=False)]
    lines += [
        f"Gate passed: {gate['rule']}. Measured: {gate['text']}"
        for gate in results["gates"]
        if gate["passed"]
    ]
    return printable("\n".join(lines).rstrip())


def failed_gates(results: Results) -> list[str]:
    return [
        printable(f"Gate FAILED: {gate['rule']}. Measured: {gate['text']}")
        for gate in results["gates"]
        if not gate["passed"]
    ]


def markdown(evaluation: Evaluation) -> str:
    results = evaluation.results
    view = View(results, evaluation.answers)
    lines = [f"## {_escaped(results['title'])}", ""]
    if changes := _changes(view):
        lines += ["**What changed**", "", *(f"- {_escaped(text)}" for text in changes), ""]
    lines += [f"**{gate_line(view)}** " * bool(results["gates"]) + _escaped(verdict(view)), ""]
    lines += _markdown_table(_headline_table(view), "---:")
    if results["gates"]:
        gates = sorted(results["gates"], key=lambda gate: gate["passed"])
        rows = [[gate["rule"], "passed" if gate["passed"] else "FAILED", gate["text"]] for gate in gates]
        lines += _markdown_table([["Gate", "Result", "Measured"], *rows], ":---")
    if found := [text for text in _findings(view, notes=True) if text not in changes]:
        lines += [*(f"- {_escaped(text)}" for text in found), ""]
    data = results["provenance"]["data_sha256"][:12]
    return "\n".join(
        [
            *lines,
            f"{_escaped(view.evaluated())}; {view.level} intervals in brackets; data `{data}`.",
            "",
        ]
    )


def printable(text: str) -> str:
    """Without the control characters by which a user's text could steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2068\u2069]", "", text)


def _changes(view: View) -> list[str]:
    """Since the previous report, and then since the reference."""
    return [
        (f"{w.isolated(model['name'])}: " if view.several else "") + text
        for model in view.models
        for text in unlike_previous(view, model)
        + [sentence(view, model, sample) for sample in reversed(earlier_of(view, model))]
    ]


def _headline_table(view: View) -> list[list[str]]:
    rows = [["Metric", *(model["name"] for model in view.models), "Baseline"]]
    earlier = [] if view.several else earlier_of(view, view.models[0])
    rows[0] += [f"Change from {sample.kind.lower()}" for sample in earlier]
    for name in view.results["headline"]:
        figures = (model["metrics"].get(name) for model in view.models)
        rows.append(
            [
                METRICS[name].title,
                *(w.with_interval(name, f) if f else "" for f in figures),
                view.baseline(name),
                *(
                    w.change_with_interval(name, e.differences[name]) if name in e.differences else ""
                    for e in earlier
                ),
            ]
        )
    return rows


def _findings(view: View, notes: bool) -> list[str]:
    return [
        " ".join(f"{models}: {text}" if models else text for models, text in item.sentences)
        for item in listed(view)
        if notes or item.severity != "note"
    ][:_FINDINGS]


def _markdown_table(rows: list[list[str]], alignment: str) -> list[str]:
    header, *body = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
    return [header, "|:---|" + f"{alignment}|" * (len(rows[0]) - 1), *body, ""]


def _escaped(text: str) -> str:
    """One line in which nothing is markup, a link or a mention."""
    text = " ".join(printable(text.replace("\t", " ")).split())
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*_\[\]|~$#]|^[-+](?= )|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)  # which would open a numbered list
    # GitHub links a mention or an issue even when it is escaped, but not across a zero-width space.
    return re.sub(r"(?i)@|(#|\bgh-)(?=\d)", r"\g<0>&#8203;", text)
