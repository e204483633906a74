"""The `reportgen` command. Each subcommand imports only what it needs."""

import gc
import io
import json
import os
import sys
import traceback
from pathlib import Path

import click

from reportgen.errors import BUG, WRONG_INPUT, ReportgenError, bug_report
from reportgen.version import VERSION

_INTERRUPTED = 130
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
@click.option("--figures", metavar="DIR", help="Also write each figure as a PNG.")
@click.option("--trust-pickle", is_flag=True, help="Open .pkl and .joblib models, which can run any code.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and failed gates.")
def run(configs: tuple[Path, ...], trust_pickle: bool, quiet: bool, **wanted: str | None) -> int:
    """Write one report for each config. With several, the output options name folders."""
    from .run import run

    return run(configs, wanted, trust_pickle, quiet)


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
def site(reports: tuple[Path, ...], output: Path) -> None:
    """Build a static site from finished reports, or folders of them."""
    from .site import build_site

    click.echo(build_site(reports, output))


@commands.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    from reportgen.config import Config

    click.echo(json.dumps(Config.model_json_schema(), indent=2))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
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
        error.show()
        return WRONG_INPUT
    except ReportgenError as error:
        click.echo(f"Error: {error}", err=True)
        return WRONG_INPUT
    except click.Abort:
        click.echo("Stopped. No output is left half written.", err=True)
        return _INTERRUPTED
    except Exception:
        click.echo(bug_report(traceback.format_exc()), err=True)
        return BUG
