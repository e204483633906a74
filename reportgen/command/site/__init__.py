"""`reportgen site`: a static site from finished reports alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from reportgen import wording as w

from .addresses import INDEX
from .edition import Edition
from .folder import Folder
from .history import histories
from .pages import site_pages
from .reading import Entry


def build_site(reports: Sequence[Path], output: Path, prune: bool = False) -> str:
    """`reports` are pages, or folders of them. Returns what to tell the user."""
    folder = Folder(output)
    edition = Edition(folder, reports, prune)
    manifest = edition.manifest()
    pages = site_pages(histories(edition.entries.values(), manifest.builds), edition.redirects)
    folder.publish({address: entry.page for address, entry in edition.given.items()} | pages, manifest)
    return "\n".join(_news(edition, output))


def _news(edition: Edition, output: Path) -> Iterator[str]:
    if edition.passed_over:
        yield f"Passed over, as no reports: {w.joined(map(str, edition.passed_over))}."
    for entry in edition.replaced:
        yield f"Replaced {_named(entry)}; {output / entry.address} now leads to the new report."
    for entry in edition.pruned:
        path = output / entry.address
        if path.exists():
            yield f"Unlisted {_named(entry)}, but left {path}, which has been edited."
        else:
            yield f"Removed {_named(entry)}: {path}"
    versions = Counter(_named(entry) for entry in edition.given.values() if entry.version_address)
    for name, count in versions.items():
        if count > 1:
            yield f"{count} different inputs are {name}. All are published until one is given alone."
    kept = f", {len(edition.kept):,} of them kept from earlier builds" if edition.kept else ""
    yield f"{w.plural(len(edition.entries), 'report')}{kept}."
    yield f"Site: {output / INDEX}"


def _named(entry: Entry) -> str:
    name = w.named(entry.title or entry.subject)
    return f"{name}, version {entry.version}" if entry.version else name
