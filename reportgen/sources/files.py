"""The files that a config names."""

import glob
import hashlib
import os
from pathlib import Path

from ..config import Config
from ..errors import ReportgenError, quoted, suggestion

SKLEARN = "sklearn:"


def matching(config: Config, written: str) -> list[Path]:
    """The file itself, or the part files of a glob or a folder. Markers such as _SUCCESS are no parts."""
    path = config.resolve(written)
    if os.path.isfile(path):
        return [path]
    pattern = os.path.join(glob.escape(written), "*") if os.path.isdir(path) else written
    folder = config.resolve("")
    found = (
        folder / name for name in glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)
    )
    parts = sorted(part for part in found if part.is_file() and not part.name.startswith("_"))
    return [part for part in parts if part.stat().st_size] or parts


def existing(config: Config, written: str, where: str) -> list[Path]:
    if "\0" not in written and (paths := matching(config, written)):
        return paths
    path = config.resolve(written)
    beside = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
    advice = suggestion(path.name, beside, "files there")
    raise ReportgenError(
        f"{where}: there is no file {quoted(written, 200)}. Paths start from the config's folder. "
        + (advice if advice.startswith("Did") else "")
    )


def inputs(config: Config) -> list[Path]:
    """Every file that a run reads, so that no output replaces one."""
    written = [config.dataset.path, config.cross_validation.path if config.cross_validation else None]
    written += [path for model in config.all_models for path in (model.path, model.file)]
    own = [config.origin.file] if config.origin.file else []
    return own + [path for text in written if text and "\0" not in text for path in matching(config, text)]


def sha256(paths: list[Path]) -> str:
    """Of the file, or of the parts one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(1 << 22):
                digest.update(chunk)
    return digest.hexdigest()
