"""Writing files so that a failure or a kill leaves the earlier ones whole."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from .errors import ReportgenError


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    read = {_identity(path) for path in inputs} - {None}
    for path in outputs:
        if _identity(path) in read:
            raise ReportgenError(
                f"{path}: this is one of the inputs, and would be overwritten. Choose another path."
            )


def write_all(contents: Mapping[Path, str | bytes]) -> None:
    """Every file is written beside its place first, and none is moved in before all are complete."""
    drafts: dict[Path, Path] = {}
    path = None
    try:
        for path, content in contents.items():
            data = content.encode(errors="replace") if isinstance(content, str) else content
            if path.exists() and not path.is_file():  # a pipe or a device; a folder raises here
                path.write_bytes(data)
                continue
            final = path.resolve()
            final.parent.mkdir(parents=True, exist_ok=True)
            drafts[final] = final.with_name(f".{final.name[:100]}.{os.getpid()}.tmp")
            with drafts[final].open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if final.exists():
                shutil.copymode(final, drafts[final])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise ReportgenError(f"{path}: cannot be written ({error.strerror}). Choose another path.") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int] | None:
    """What is the same for every name and link of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
