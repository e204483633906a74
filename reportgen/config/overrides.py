"""`--set KEY=VALUE`: values that stand in for those of a config file."""

import re
from typing import Any

from reportgen.errors import ReportgenError, quoted

from . import yaml_text
from .origin import Location, Mistake, Origin

_KEY = re.compile(r"[^.\[\]]+(\.[^.\[\]]+|\[[0-9]+\])*")


def override(values: dict[str, Any], setting: str, origin: Origin, mistakes: list[Mistake]) -> list[Mistake]:
    """Change `values` and note it in `origin`. Returns the mistakes, without those of the replaced value."""
    key, _, text = (part.strip() for part in setting.partition("="))
    if not (_KEY.fullmatch(key) and text):
        raise ReportgenError(
            f"--set {quoted(setting)}: write a key and a value, as in dataset.path=new.csv or "
            "models[0].score=p. The value null removes a key."
        )
    holder, slot, at = _place(values, key)
    holder[slot], new = yaml_text.parse_value(text, at, f"--set {key}")
    origin.overridden.append(at)
    return [mistake for mistake in mistakes if mistake[0][: len(at)] != at] + new


def _place(values: dict[str, Any], key: str) -> tuple[Any, Any, Location]:
    """The mapping or list that holds this key's value, its slot there, and its location."""
    holder: Any = [values]
    slot: Any = 0
    at: Location = ()
    for part in re.findall(r"[^.\[\]]+", key):
        if holder[slot] is None:
            holder[slot] = {}
        holder = holder[slot]
        if isinstance(holder, dict):
            slot, at = yaml_text.typed_key(part, at), (*at, part)
            holder.setdefault(slot, None)
        elif isinstance(holder, list) and part in map(str, range(len(holder))):
            slot, at = int(part), (*at, int(part))
        else:
            held = f"a list of {len(holder):,}, counted from 0" if isinstance(holder, list) else "one value"
            raise ReportgenError(
                f"--set {key}: {quoted(at[-1])} holds {held}, and has no part {quoted(part)}. Name a part "
                "that it has, or set it as a whole."
            )
    return holder, slot, at
