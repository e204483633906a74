"""The findings as the page and the summaries list them: the same one on several models stands once."""

from dataclasses import dataclass
from typing import NamedTuple

from reportgen import wording as w
from reportgen.render.view import Shown, View
from reportgen.results import Finding
from reportgen.sections.summary.room import findings_that_fit

_IN_FULL = 240  # characters, up to which each model's alarm or caution is spelt out


class Item(NamedTuple):
    severity: str
    sentences: list[tuple[str, str]]  # each after the names of its models, which are empty for one model
    action: str
    section: str

    @property
    def length(self) -> int:
        return sum(len(models) + len(text) for models, text in self.sentences) + len(
            f"{self.action} Evidence"
        )


@dataclass(kw_only=True)
class Findings(Shown):
    findings: list[Item]


def show(view: View) -> Findings | None:
    rest = listed(view)[in_summary(view) :]
    return Findings(findings=rest) if rest else None


def in_summary(view: View) -> int:
    """The number of findings that the summary has room for within one screen."""
    return findings_that_fit(view, [item.length for item in listed(view)])


def listed(view: View) -> list[Item]:
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in view.results["findings"]:
        alike.setdefault((finding["code"], finding["severity"]), []).append(finding)
    return [_item(view, findings) for findings in alike.values()]


def _item(view: View, findings: list[Finding]) -> Item:
    by_text: dict[str, list[str]] = {}
    for finding in findings:
        by_text.setdefault(finding["text"], []).extend(
            [finding["model"]] if view.several and finding["model"] else []
        )
    sentences = [(w.joined(map(w.isolated, models)), text) for text, models in by_text.items()]
    first = findings[0]
    if len(sentences) > 1 and (first["severity"] == "note" or sum(map(len, by_text)) > _IN_FULL):
        others = [w.named(f["model"] or "") for f in findings if f["text"] != first["text"]]
        sentences = [sentences[0], ("", f"The same check is raised for {w.joined(others)}.")]
    return Item(first["severity"], sentences, first["action"], first["section"])
