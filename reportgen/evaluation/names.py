"""Finding a name that the config wrote among those that the report has."""

from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import folded


def one_of(written: str, names: list[str], where: str, noun: str) -> str:
    """Letter case makes no difference, unless it is all that tells two names apart."""
    alike = [name for name in names if folded(name) == folded(written)]
    if written in alike or len(alike) == 1:
        return written if written in alike else alike[0]
    raise ReportgenError(
        f"{where}: there is no {noun} {quoted(written)}. {suggestion(written, names, 'choices')}"
    )
