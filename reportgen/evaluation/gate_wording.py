"""A gate in words: what it requires, and what was measured."""

from dataclasses import dataclass

from reportgen import wording as w
from reportgen.config import Gate
from reportgen.results import GateTest
from reportgen.stats.catalogue import METRICS
from reportgen.vocabulary import Vocabulary

_MOST_DIGITS = 13
_PERIODS = {"last": "in the last period", "*": "in every period"}


@dataclass(frozen=True)
class GateWording:
    """A gate with its names as the report spells them."""

    gate: Gate
    words: Vocabulary
    every_class: bool
    rival: str | None  # the model to beat; None for the baseline
    earlier: str | None  # "reference" or "previous", in place of those
    slicing: str | None
    withheld: int  # rows in parts too small to be tested
    undated: int
    flattered: bool  # whether a threshold that it tests was tuned on the same rows

    def rule(self, check: GateTest) -> str:
        gate, metric = self.gate, METRICS[self.gate.metric]
        unit = (" points" if gate.versus else "%") if metric.percent else ""
        limits = [
            f"{words} {limit * (100 if metric.percent else 1) + 0.0:.12g}{unit}".replace("-", "−")
            for words, limit in (("at least", gate.min), ("at most", gate.max))
            if limit is not None
        ]
        threshold = w.threshold(gate.threshold) if isinstance(gate.threshold, float) else gate.threshold
        parts = [
            metric.title,
            gate.model and f"of {w.named(check['model'])}",
            gate.label and f"for {f'every {self.words.noun}' if self.every_class else self._class(check)}",
            threshold and f"at threshold {threshold}",
            gate.prevalence and f"at a prevalence of {w.share(gate.prevalence)}",
            gate.versus and f"minus that of {self._versus()}",
            "must be " + " and ".join(limits),
            metric.compares and "in every group",
            self.slicing and f"in every slice by {self.slicing}",
            gate.period and _PERIODS.get(gate.period.lower(), f"in {check['slice']}"),
        ]
        return " ".join(part for part in parts if part) + (", over its whole interval" if gate.bound else "")

    def outcome(self, worst: GateTest, checks: list[GateTest]) -> str:
        """What the worst check measured, and by how much it passes or fails."""
        where = [w.named(worst["model"])] if len({check["model"] for check in checks}) > 1 else []
        where += [self._class(worst)] if self.every_class else []
        where += [w.named(worst["slice"])] if worst["slice"] else []
        failed = sum(not check["passed"] for check in checks)
        start = f"{failed} of {len(checks)} fail{'s' * (failed == 1)}; " if failed and len(checks) > 1 else ""
        if where:
            start += f"{'worst' if failed else 'closest'} is " if len(checks) > 1 else "in "
            start += f"{', '.join(where)}: "
        text = w.capital(start + self._measured(worst)) + "."
        if factor := self._growth(checks):
            text += (
                f" If the figure holds, {self.words.times_as_many(factor)} would narrow the interval enough."
            )
        if self.flattered and worst["passed"] and not self.gate.bound:
            text += (
                f" The threshold was tuned on these {self.words.row_plural}; bound: true would allow "
                "for that."
            )
        if self.withheld:
            text += f" It passes over {self.words.rows(self.withheld)}, too few to be measured."
        if self.undated:
            text += f" It passes over {self.words.rows(self.undated)} with no date."
        return text

    def _growth(self, checks: list[GateTest]) -> float | None:
        """By what factor the rows must grow, where only the width of an interval fails the gate.

        Against other rows, more evaluated ones would not narrow it all the way.
        """
        factors, (least, most) = [], (self.gate.min, self.gate.max)
        for check in (check for check in checks if not check["passed"]):
            value, tested, limit = check["value"], check["tested"], check["limit"]
            if value is None or tested is None or limit is None or self.earlier:
                return None
            if (least is not None and value <= least) or (most is not None and value >= most):
                return None
            factors.append(((value - tested) / (value - limit)) ** 2)
        return max(factors, default=None)

    def _versus(self) -> str:
        if self.rival:
            return w.named(self.rival)
        if self.earlier:
            return "the reference" if self.earlier == "reference" else "the previous report"
        if self.gate.period or self.slicing:
            return f"the {'slice' if self.slicing else 'period'}’s own baseline"
        return "the baseline"

    def _measured(self, check: GateTest) -> str:
        gate, name = self.gate, self.gate.metric
        if check["value"] is None:
            return f"undefined, since {check['reason']}"
        shown = self._figure(check)
        if check["margin"] is None:
            return f"{shown} has no interval, since {check['reason']}"
        size = w.change(name, {**check, "difference": abs(check["margin"])}).lstrip("+")
        verdict = (
            f"{'clears' if check['passed'] else 'misses'} the limit by {size}"
            + " points" * METRICS[name].percent
            if check["margin"]
            else "is at the limit"
        )
        return f"{shown}, {'whose interval' if gate.bound else 'which'} {verdict}"

    def _figure(self, check: GateTest) -> str:
        """With more digits wherever rounding would put the tested number on or across the limit."""
        name, versus = self.gate.metric, bool(self.gate.versus)
        scale, unit = (100, " points" if versus else "%") if METRICS[name].percent else (1, "")
        usual = w.change(name, check, "value") if versus else w.value(name, check)
        digits = len(usual.rstrip("%").partition(".")[2])
        if check["margin"] and check["tested"] is not None and check["limit"] is not None:
            tested, limit = scale * check["tested"], float(f"{scale * check['limit']:.15g}")
            while digits < _MOST_DIGITS and (round(tested, digits) - limit) * (tested - limit) <= 0:
                digits += 1

        def shown(number: float | None) -> str:
            assert number is not None
            sign = "+" if versus and number > 0 else ""
            return sign + w.decimal(scale * number, digits, (0, scale)) + ("" if versus else unit)

        ends = "" if check["low"] is None else f" ({shown(check['low'])} to {shown(check['high'])})"
        return shown(check["value"]) + (unit if versus else "") + ends

    def _class(self, check: GateTest) -> str:
        return w.named(self.words.names[check["class"] or ""])
