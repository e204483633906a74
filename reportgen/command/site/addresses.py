"""Where each page lies within a site. People share these addresses, so their form never changes."""

import hashlib
import re
import unicodedata

INDEX = "index.html"
REPORTS = "reports/"
ANY = re.compile(r"index\.html|(reports|latest|versions)/[a-z0-9-]+\.html")


def of_report(title: str, version: str, page: bytes) -> str:
    return f"{REPORTS}{_slug(f'{title[:50]} {version[:20]}')}-{hashlib.sha256(page).hexdigest()[:16]}.html"


def of_title(title: str) -> str:
    return f"latest/{anchor(title)}.html"


def of_version(title: str, version: str) -> str:
    digest = _digest(f"{title}\n{version}")
    return f"versions/{_slug(f'{title[:50]} {version[:20]}')}-{digest}.html"


def anchor(name: str) -> str:
    """The id of a history's section in the index."""
    return f"{_slug(name)}-{_digest(name)}"


def _slug(text: str) -> str:
    """A name that is safe in every file system and URL. It takes a digest to keep it apart from others."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:80].rstrip("-") or "report"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
