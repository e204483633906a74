"""YAML in which every value means what was typed: `no` and `010` stay text until a key's type is known."""

import re
from pathlib import Path
from typing import Any

import yaml

from reportgen import limits
from reportgen.errors import ReportgenError, quoted
from reportgen.labels import PLACEHOLDER, canonical, tidy

from .origin import Location, Mistake, Origin

UNDECIDED = "CHOOSE"  # what `reportgen init` writes where only the user can know

_LABEL_KEYS = {"positive", "classes", "names", "class", "test"}  # where `null` is a label
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_FLOAT = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_CONSTANTS: dict[str, Any] = {
    "true": True,
    "yes": True,
    "false": False,
    "no": False,
    "null": None,
    "~": None,
    "": None,
}
_CONSTANTS |= {".inf": float("inf"), ".nan": float("nan")}
_SYNTAX_ADVICE = (  # by what the faulty line holds
    ("\t", "Use spaces, not tabs."),
    ("```", "Delete this line of Markdown."),
    (PLACEHOLDER, 'Put a pattern in quotes: "p_{class}".'),
    ("\\", "Write a Windows path with / or in single quotes."),
    ("*", 'Put quotes around a value that starts with *, as in "*".'),
    ("", "Indent evenly, close every bracket and quote, and quote text that holds : or #."),
)


def parse(text: str, origin: Origin) -> tuple[Any, list[Mistake]]:
    """The document's values and its mistakes. Each key's line is noted in `origin`."""
    text = text.replace("\xa0", " ")  # as pasted from a web page
    try:
        documents = [node for node in yaml.compose_all(text, yaml.BaseLoader) if node.value != ""]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line if mark else 0
        source = "".join(text.splitlines()[line : line + 1])
        advice = next(advice for sign, advice in _SYNTAX_ADVICE if sign in source)
        raise ReportgenError(
            f"{origin.file}, line {line + 1}: {quoted(source)} is not valid YAML ({error.problem}). {advice}"
        ) from None
    except yaml.YAMLError:
        raise ReportgenError(
            f"{origin.file}: it holds a control character. Save it as plain UTF-8 text."
        ) from None
    except RecursionError:
        raise ReportgenError(
            f"{origin.file}: it is nested past the limit of {limits.CONFIG_DEPTH} levels. Close its brackets."
        ) from None
    if len(documents) > 1:
        raise ReportgenError(
            f"{origin.file}, line {documents[1].start_mark.line + 1}: a second config starts here, after "
            "---. Give each its own file."
        )
    reader = _Reader(origin)
    return reader.value(documents[0], ()) if documents else None, reader.mistakes


def parse_value(text: str, at: Location, source: str) -> tuple[Any, list[Mistake]]:
    """One value from the command line. Unless it opens with a bracket or a quote, : and # are plain text."""
    reader = _Reader(Origin(Path(source)))
    if not text.startswith(("[", "{", '"', "'")):
        start = yaml.Mark(source, 0, 0, 0, None, 0)
        return reader.value(yaml.ScalarNode("", text, start), at), reader.mistakes
    try:
        (node,) = yaml.compose_all(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        raise ReportgenError(
            f"{source}: {quoted(text)} is not valid YAML. Close every bracket and quote, and put quotes "
            "around text that starts with one."
        ) from None
    return reader.value(node, at), reader.mistakes


def typed_key(key: str, at: Location) -> Any:
    """A key of the mapping at this place. Those within a parameter, as in class_weight, have a type."""
    return _typed(key) if "params" in at[:3] and at[-1] != "params" else key


class _Reader:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.mistakes: list[Mistake] = []
        self.values = 0

    def value(self, node: yaml.Node, at: Location) -> Any:
        self.values += 1
        if self.values > limits.CONFIG_VALUES or len(at) > limits.CONFIG_DEPTH:
            raise ReportgenError(
                f"{self.origin.file}: with its aliases expanded, the config is past the limit of "
                f"{limits.CONFIG_VALUES:,} values or {limits.CONFIG_DEPTH} levels. Remove aliases that "
                "repeat aliases."
            )
        self.origin.lines.setdefault(at, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*at, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, at)
        text: str = node.value
        if getattr(node, "style", None):  # quoted, or a block
            return text
        if text == UNDECIDED:
            self.mistakes.append(
                (at, f"Replace {UNDECIDED} with your choice; the comment beside it lists them.")
            )
        if "params" in at[:3]:
            return _typed(text)
        return None if not text or (text.lower() in ("null", "~") and not _LABEL_KEYS & set(at)) else text

    def mapping(self, node: yaml.MappingNode, at: Location) -> Any:
        found: dict[Any, Any] = {}
        merged: dict[Any, Any] = {}
        first: dict[str, int] = {}
        for key_node, value_node in node.value:
            key, line = (
                tidy(key_node.value if key_node.id == "scalar" else "[…]"),
                key_node.start_mark.line + 1,
            )
            if key == "<<":
                bases = self.value(value_node, at)
                for base in bases if isinstance(bases, list) else [bases]:
                    merged = (base if isinstance(base, dict) else {key: base}) | merged
                continue
            self.origin.lines[(*at, key)] = line
            if (earlier := first.get(canonical(key))) is not None:
                self.mistakes.append(
                    ((*at, key), f"This key is already set on line {earlier}. Keep one of them.")
                )
            first[canonical(key)] = line
            found[key if key_node.style else typed_key(key, at)] = self.value(value_node, (*at, key))
        if found == {"class": None} and node.flow_style:  # the pattern {class} without its quotes
            return PLACEHOLDER
        return merged | found


def _typed(text: str) -> Any:
    """An estimator's parameter, which has no declared type to go by."""
    if text == "None" or text.lower() in _CONSTANTS:
        return _CONSTANTS.get(text.lower())
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text
