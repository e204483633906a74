"""From a YAML file or a mapping to a checked `Config`, with all of its mistakes reported together."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reportgen import limits
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import PLACEHOLDER
from reportgen.stats.scales import Scale

from . import yaml_text
from .breakdowns import slicing_name
from .decisions import Rule
from .origin import Location, Mistake, Origin
from .overrides import override
from .schema import Config

_MEANT = re.compile(r"^Unknown key. Did you mean '(\w+)'")
_REFERRED = re.compile(r"#/\$defs/(\w+)")
_SMALLEST = "dataset: {path: predictions.csv, target: label}\nmodel: {score: probability}"
_EXPECTED = {  # by pydantic's kind of error
    **dict.fromkeys(("model_type", "dict_type"), "a mapping, such as {key: value}"),
    **dict.fromkeys(("float_parsing", "float_type"), "a number, written like 0.5"),
    **dict.fromkeys(("int_parsing", "int_parsing_size", "int_type", "int_from_float"), "a whole number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "true or false"),
    "list_type": "a list, such as [first, second]",
    "too_short": "a list of one or more entries",
    "string_type": "one piece of text",
    "string_unicode": "valid Unicode text",
}


def load_config(source: str | os.PathLike[str] | Mapping[str, Any], settings: Sequence[str] = ()) -> Config:
    """`settings` override the values of a file, each as KEY=VALUE."""
    mistakes: list[Mistake] = []
    values: Any = source
    origin = Origin()
    if isinstance(source, str | os.PathLike):
        text, origin = _read(Path(source))
        values, mistakes = yaml_text.parse(text, origin)
        for setting in settings if isinstance(values, dict) else ():
            mistakes = override(values, setting, origin, mistakes)
    if not isinstance(values, Mapping):
        raise ReportgenError(
            f"{origin.where()}: this is empty, or not a config. `reportgen init` writes one from a data "
            f"file. The smallest is:\n{_SMALLEST}"
        )
    try:
        config = Config.model_validate(_without_blanks(values))
    except ValidationError as error:
        reported = {location for location, _ in mistakes}
        found = list(map(_explain, error.errors()))
        # A key that is only misspelt is not missing as well.
        reported |= {(*at[:-1], meant[1]) for at, text in found if (meant := _MEANT.search(text))}
        mistakes += [(at, text) for at, text in found if at not in reported or text.startswith("Unknown")]
    else:
        config._origin = origin
        mistakes += _contradictions(config)
    if mistakes:
        mistakes = list(dict.fromkeys(mistakes))
        mistakes.sort(key=lambda mistake: origin.line(mistake[0]))
        raise ReportgenError("\n".join(f"{origin.where(*at)}: {text}" for at, text in mistakes[:20]))
    return config


def _read(path: Path) -> tuple[str, Origin]:
    try:
        with path.open("rb") as file:
            raw = file.read(limits.CONFIG_BYTES + 1)
        if len(raw) > limits.CONFIG_BYTES:
            raise ReportgenError(f"{path}: past the limit of {limits.CONFIG_BYTES:,} bytes. Is it a config?")
        return raw.decode("utf-8-sig"), Origin(path, hashlib.sha256(raw).hexdigest())
    except OSError as error:
        raise ReportgenError(f"{path}: cannot read the config ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ReportgenError(
            f"{path}, line {line}: the config's encoding is not UTF-8. Save it as UTF-8."
        ) from None


def _without_blanks(value: Any) -> Any:
    """A key with no value is a key left out, except among an estimator's parameters."""
    if isinstance(value, Mapping):
        return {k: v if k == "params" else _without_blanks(v) for k, v in value.items() if v is not None}
    return [_without_blanks(item) for item in value] if isinstance(value, list | tuple) else value


def _explain(error: ErrorDetails) -> Mistake:
    at = tuple(part for part in error["loc"] if part not in ("<value>", "<list>", "<mapping>", "[key]"))
    kind, value = error["type"], error["input"]
    if kind in ("extra_forbidden", "invalid_key"):
        return at, _unknown_key(at)
    if kind == "missing":
        return at, "This key is missing. Add it."
    if kind == "value_error":
        return at, str(error["ctx"]["error"])
    if kind == "too_long":
        return at, f"{len(value):,} entries are past the limit of {error['ctx']['max_length']:,}. List fewer."
    expected = _EXPECTED.get(kind) or error["msg"].removeprefix("Input should be ")
    return at, f"This should be {expected}, not {_shown(value)}."


def _shown(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return ("a mapping" if isinstance(value, Mapping) else "a list") if value else "empty"
    return quoted(value)


def _unknown_key(at: Location) -> str:
    """Name the nearest key of the same section, or the section that has this key."""
    schema = Config.model_json_schema()
    advice = suggestion(str(at[-1]), _keys_under(at[:-1], schema), "keys here")
    homes = {"at the top level": ()} | {f"under {key}": (key,) for key in ("dataset", "model", "split")}
    home = next((words for words, place in homes.items() if at[-1] in _keys_under(place, schema)), None)
    if home and not advice.startswith(f"Did you mean '{str(at[-1])[:4]}"):
        advice = f"It belongs {home}."
    return f"Unknown key. {advice}"


def _keys_under(at: Location, schema: dict[str, Any]) -> list[str]:
    """The keys of the section at this place, found by following the schema's references."""
    keys = schema["properties"]
    for part in at:
        referred = (schema["$defs"][name] for name in _REFERRED.findall(str(keys.get(part))))
        keys = next((section["properties"] for section in referred if "properties" in section), keys)
    return list(keys)


def multilabel_mistakes(config: Config) -> Iterator[Mistake]:
    """Keys that do not go with several labels in a row."""
    dataset = config.dataset
    for index, model in enumerate(config.all_models):
        at = config.model_key(index)
        if model.invalid:
            yield (
                (*at, "invalid"),
                "This is for one answer in each row, not for a multilabel task. Remove it.",
            )
        if model.direction == "lower":
            yield (*at, "direction"), "This is for two classes, not for a multilabel task. Remove it."
        if not model.loaded or model.score or model.confidence:
            yield at, 'A multilabel model is loaded from patterns or lists, such as scores: "score_{class}".'
    if dataset.positive:
        yield ("dataset", "positive"), "A multilabel task has no positive class. Remove the key."
    if dataset.target.count(PLACEHOLDER) > 1:
        yield ("dataset", "target"), "A multilabel task has one {class} in its pattern."


def _contradictions(config: Config) -> Iterator[Mistake]:
    """Keys that are each valid but do not fit together."""
    dataset, models = config.dataset, config.all_models
    if (config.model is None) == (config.models is None):
        yield ("model",), "Give either model or models, for example model: {score: probability}."
    names = [model.name for model in models]
    for index, model in enumerate(models):
        at = config.model_key(index)
        if model.name and (model.name in names[:index]):
            yield (*at, "name"), f"Two models are named {quoted(model.name)}. Rename one."
        if model.path and not dataset.id:
            yield (*at, "path"), "Set dataset.id, the column that joins this file to the dataset."
        own = (*at, "thresholds") if model.thresholds else ("thresholds",)
        for position, entry in enumerate(model.thresholds or config.thresholds or []):
            if isinstance(entry, Rule):
                if entry.per and not dataset.time:
                    yield (
                        (*own, position),
                        "A budget for each period needs dataset.time, the column of dates.",
                    )
                if entry.top and dataset.multilabel:
                    yield (*own, position), "top applies to two classes. For each label, use alert_rate."
                if entry.minimize and not config.costs:
                    yield (*own, position), "This rule needs costs: {false_positive: …, false_negative: …}."
            elif model.loaded and model.scale is not Scale.RAW and not 0 <= entry <= 1:
                advice = "Thresholds lie between 0 and 1 unless the scale is raw."
                yield (*own, position), f"{entry:g} is not a probability. {advice}"
    if dataset.classes and len(set(dataset.classes)) < len(dataset.classes):
        yield ("dataset", "classes"), "A class is listed twice. Remove one."
    if both := set(dataset.ignore) & set(dataset.classes or ()):
        yield ("dataset", "ignore"), f"{quoted(min(both))} is under dataset.classes too. Remove it from one."
    if dataset.multilabel:
        yield from multilabel_mistakes(config)
    slicings = [slicing_name([part.column for part in parts]).casefold() for parts in config.slices]
    for index, name in enumerate(slicings):
        if name in slicings[:index]:
            yield ("slices", index), "These columns are already sliced. Keep one entry."
    compared = [part.column.casefold() for part in config.fairness]
    for index, name in enumerate(compared):
        if name in compared[:index]:
            yield ("fairness", index), "This column is already listed. Keep one entry."
    if config.reference and config.reference.value and not (config.split and config.split.column):
        yield ("reference", "value"), "This is a value of split.column. Add split: {column: …, test: …}."
