"""Labels that look like lists, such as ['a', 'b'] or a|b, and would each pass for a class."""

import re
from collections.abc import Sequence

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import as_number, match

from .classes import Seen

_SEPARATORS = "|;,"
_WEAK_SEPARATORS = " +/"  # which many ordinary names hold
_BRACKETED = re.compile(r"""\[\]|set\(\)|[\[({]\s*(['"{].*|np\..*)[\])}]|\[[^\[\]()]*\]|\{.*,.*\}""")


def refuse_unread_lists(seen: Seen, declared: Sequence[str]) -> None:
    found = written_list(seen.labels)
    if found and not match(found[0], declared):
        label, setting = found
        raise ReportgenError(
            f"{seen.where(label)}: {quoted(label)} looks like a list of labels. Set dataset.tags to "
            f"{setting} for a multilabel task, or to false if such a cell is one class."
        )


def written_list(labels: list[str]) -> tuple[str, str] | None:
    """A label that looks like a list, and the value of `dataset.tags` that would read it."""
    return _bracketed(labels) or _joined(labels)


def _bracketed(labels: list[str]) -> tuple[str, str] | None:
    """A lone [MASK] or [0, 5] among other names is no list."""
    found = [label for label in labels if _BRACKETED.fullmatch(label)]
    plain = [label for label in found if not re.search(r"""['"]|\[\]|set\(""", label)]
    if len(plain) == len(found) < len(labels) or not found:
        return None
    return max(found, key=len), "true"


def _joined(labels: list[str]) -> tuple[str, str] | None:
    """Tags show in that some label is made of others, or that few pieces make up many labels."""
    whole = set(labels)
    for separator in _SEPARATORS + _WEAK_SEPARATORS:
        pieces = {
            label: [piece.strip() for piece in label.split(separator)]
            for label in labels
            if separator in label and not (label.endswith(",5") and as_number(label))
        }
        if not pieces:
            continue
        compound = next((label for label in pieces if whole.issuperset(pieces[label])), None)
        stock = len((whole - pieces.keys()).union(*pieces.values()))
        if separator in _SEPARATORS and (compound or stock <= len(whole)):
            return compound or next(iter(pieces)), f'"{separator}"'
        if compound and stock < len(whole):
            return compound, f'"{separator}"'
    return None
