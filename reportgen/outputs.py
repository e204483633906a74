"""Writing files so that a failure or a kill leaves the earlier ones whole."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .errors import ReportgenError

Content = bytes | str | Iterable[str]


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    read = {_identity(path) for path in inputs if os.path.isfile(path)}
    for path in outputs:
        if _identity(path) in read:
            raise ReportgenError(
                f"{path}: this is one of the inputs, and would be overwritten. Choose another path."
            )


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or /dev/stdout, which is written to and never replaced."""
    special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return special or _standard_stream(path) is not None


def write_all(contents: Mapping[Path, Content]) -> None:
    """Every file is written beside its place first, and none is moved in before all are complete."""
    encoded = {path: _encoded(content) for path, content in contents.items()}
    streams = list(filter(is_stream, encoded))
    finals = {path: Path(os.path.realpath(path)) for path in encoded if path not in streams}
    drafts: dict[Path, Path] = {}
    path = None
    try:
        for path, final in finals.items():
            final.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = final.with_name(f".reportgen-{os.urandom(8).hex()}.tmp")
            with drafts[path].open("wb") as file:
                file.writelines(encoded[path])
                if final.exists():  # a power cut must not trade an earlier file for an unwritten one
                    file.flush()
                    os.fsync(file.fileno())
        for path, final in finals.items():
            if final.is_dir():
                raise ReportgenError(f"{path}: this is a folder. Give a file's name.")
            if final.exists():
                shutil.copymode(final, drafts[path])
        for path in streams:
            number = _standard_stream(path)
            with suppress(BrokenPipeError), open(number or path, "wb", closefd=not number) as stream:
                stream.writelines(encoded[path])
        for path, final in finals.items():
            drafts[path].replace(final)
    except OSError as error:
        raise ReportgenError(f"{path}: cannot be written ({error.strerror}). Choose another path.") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def remove_all(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise ReportgenError(f"{path}: cannot be removed ({error.strerror}).") from None


def _encoded(content: Content) -> Iterable[bytes]:
    if isinstance(content, bytes):
        return [content]
    return (part.encode(errors="replace") for part in ([content] if isinstance(content, str) else content))


def _standard_stream(path: Path) -> int | None:
    """The descriptor, where this is the place that the process's own output or errors go to."""
    identity = _identity(path)
    return next((number for number in (1, 2) if identity and identity == _identity(number)), None)


def _identity(file: Path | int) -> tuple[int, int] | str | None:
    """What is the same for every name and link of one file."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    # On Windows, consoles and some network drives number every file 0.
    return None if isinstance(file, int) else os.path.normcase(os.path.realpath(file))
