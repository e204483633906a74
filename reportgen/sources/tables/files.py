"""The files that a config names."""

import glob
import hashlib
import os
from pathlib import Path

from reportgen.config import Config
from reportgen.errors import ReportgenError, quoted, suggestion

SKLEARN = "sklearn:"


def matching(config: Config, written: str) -> list[Path]:
    """The file itself, or the part files of a glob or a folder. Markers such as _SUCCESS are no parts."""
    path = config.resolve(written)
    if os.path.isfile(path):
        return [path]
    if os.path.isdir(path):
        found = _in_folder(path)
    else:
        folder = config.resolve("")
        names = glob.glob(os.path.expanduser(written), root_dir=folder, recursive=True)
        found = [folder / name for name in names]
    parts = sorted(part for part in found if part.is_file() and not part.name.startswith(("_", ".")))
    return [part for part in parts if part.stat().st_size] or parts


def _in_folder(folder: Path) -> list[Path]:
    """With what is in partition folders, such as region=north."""
    if (folder / "_delta_log").exists():
        raise ReportgenError(
            f"{folder}: this is a Delta table, whose folder also keeps rows that were deleted. Export the "
            "table as Parquet."
        )
    return [*folder.glob("*"), *(path for inner in folder.glob("*=*") for path in _in_folder(inner))]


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
