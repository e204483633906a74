"""Finding a name that the config wrote among those that the report has."""

from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.labels import match


def one_of(written: str, names: list[str], where: str, noun: str) -> str:
    """Letter case makes no difference, unless it is all that tells two names apart."""
    if (name := match(written, names)) is not None:
        return name
    raise ReportgenError(
        f"{where}: there is no {noun} {quoted(written)}. {suggestion(written, names, 'choices')}"
    )
