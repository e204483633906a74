"""The files that a config names."""

import hashlib
import os
from pathlib import Path

from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted, suggestion

from . import parts
from .formats.kinds import not_a_table

SKLEARN = "sklearn:"


def matching(config: Config, written: str) -> list[Path]:
    """The file itself, or the part files of a glob or a folder."""
    path = config.resolve(written)
    if os.path.isfile(path):
        return [path]
    if os.path.exists(path) and not os.path.isdir(path):
        raise not_a_table(written, "a pipe or a device", "Save its output as a file first.")
    return parts.find(config.resolve(""), written)


def existing(config: Config, written: str, where: str) -> list[Path]:
    if "\0" not in written and (paths := matching(config, written)):
        return paths
    path = config.resolve(written)
    beside = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
    advice = suggestion(path.name, beside, "files there")
    if "://" in written:
        advice = "Only local files are read: download it first."
    elif os.path.isdir(path):
        advice = "That is a folder with no part files in it."
    elif not advice.startswith("Did"):
        advice = (
            f"Paths start from {'the folder of the config' if config.origin.file else 'the working folder'}."
        )
    raise ReportgenError(f"{where}: there is no file {quoted(written, 200)}. {advice}")


def inputs(config: Config) -> list[Path]:
    """Every file that a run reads, so that no output replaces one."""
    written = [config.dataset.path, config.cross_validation.path if config.cross_validation else None]
    written += [path for model in config.all_models for path in (model.path, model.file)]
    written += [config.reference.path if config.reference else None, config.previous]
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
