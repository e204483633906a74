"""The `reportgen` command. Each subcommand imports only what it needs."""

import codecs
import gc
import io
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from reportgen.errors import WRONG_INPUT
from reportgen.version import VERSION

from .failures import explained

_INTERRUPTED = 130
_PLAIN_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "≤": "<=", "≥": ">=", "…": "...", "“": '"', "”": '"', "’": "'", "×": "x", "·": "-"}
)
_PATH = click.Path(path_type=Path)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="reportgen")
def commands() -> None:
    """Turn a classifier's predictions into one HTML document that a model review can decide from.

    Exit status: 0 done, 1 a gate failed, 2 the command, config or data is wrong, 3 a fault in reportgen.
    """


@commands.command()
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True, type=_PATH)
@click.option(
    "-o", "--output", "page", metavar="FILE", help="The page.  [default: reports/<config name>.html]"
)
@click.option("--json", metavar="FILE", help="Also write the results as JSON.")
@click.option("--markdown", metavar="FILE", help="Also write a short summary for a pull request.")
@click.option("--metrics", metavar="FILE", help="Also write the overall figures as flat JSON, for a tracker.")
@click.option("--mistakes", metavar="FILE", help="Also write every wrong row as CSV.")
@click.option("--figures", metavar="DIR", help="Also write each figure as a file.")
@click.option(
    "--figure-format", type=click.Choice(["png", "svg", "pdf"]), help="For --figures.  [default: png]"
)
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="Override a config value. Repeatable."
)
@click.option("--previous", metavar="FILE", help="An earlier report (HTML or JSON) to compare with.")
@click.option(
    "--trust-pickle", is_flag=True, help="Open model files that can run any code, such as .pkl and .joblib."
)
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and failed gates.")
def run(
    configs: tuple[Path, ...],
    settings: tuple[str, ...],
    figure_format: str | None,
    previous: str | None,
    trust_pickle: bool,
    quiet: bool,
    **wanted: str | None,
) -> int:
    """Write one report for each config. With several, the output options name folders."""
    if figure_format and wanted["figures"] is None:
        raise click.UsageError("--figure-format is for --figures, which is not given. Add --figures DIR.")
    if previous is not None:
        if len(configs) > 1:
            raise click.UsageError("--previous is for one config. With several, set previous in each.")
        path = os.path.abspath(os.path.expanduser(previous))  # in a config, it would start from that folder
        settings = (*settings, f"previous={json.dumps(path, ensure_ascii=False)}")
    from .run import Options, run

    return run(
        configs,
        wanted,
        Options(settings, figure_format or "png", trust_pickle, quiet, wanted["mistakes"] is not None),
    )


@commands.command()
@click.argument("data")
@click.option("-o", "--output", metavar="CONFIG", type=_PATH, help="The config.  [default: <data name>.yaml]")
@click.option("--encoding", default="utf-8", show_default=True, help="The encoding of a text file.")
def init(data: str, output: Path | None, encoding: str) -> None:
    """Write a short config for a data file, from its columns."""
    from .init import write_config

    click.echo(write_config(data, output, encoding))


@commands.command()
@click.argument("reports", metavar="REPORT...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", metavar="DIR", required=True, type=_PATH, help="The site's folder.")
@click.option("--prune", is_flag=True, help="Remove the published reports that are not among these.")
def site(reports: tuple[Path, ...], output: Path, prune: bool) -> None:
    """Add finished reports, or folders of them, to a static site."""
    from .site import build_site
    from .terminal import say

    say(build_site(reports, output, prune))


@commands.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    from reportgen.config import Config

    click.echo(json.dumps(Config.model_json_schema(), indent=2))


def main() -> None:
    codecs.register_error("plain_signs", _plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain_signs")
    if "OMP_NUM_THREADS" not in os.environ:
        # With BLAS threads a fit's last digits follow the number of cores, and it crawls on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    status = _status()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)  # all is written, and taking the libraries apart would add a tenth to a small run


def _status() -> int:
    try:
        return commands(standalone_mode=False) or 0
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return WRONG_INPUT
    except click.Abort:
        message, status = "Stopped. No output is left half written.", _INTERRUPTED
    except Exception as error:
        message, status = explained(error)
    with suppress(OSError):
        click.echo(message, err=True)
    return status


def _plain_signs(error: UnicodeError) -> tuple[str, int]:
    """Spells what an encoding lacks, as cp1252 lacks a minus: signs in ASCII, and the rest by code."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].translate(_PLAIN_SIGNS)
    return lacking.encode("ascii", "backslashreplace").decode(), error.end
