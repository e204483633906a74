"""The command as a process that a test can watch, with faults of the test's own making."""

import subprocess
import sys
import textwrap
import time

import pytest

from reportgen.command.workers import CAN_FORK

needs_fork = pytest.mark.skipif(not CAN_FORK, reason="only a forked child inherits the test's patches")

# `before(config)` runs in the child, ahead of each evaluation.
_HOOK = """
import os, signal, sys, time
from pathlib import Path
import reportgen.command.run
from reportgen.command.cli import main

def before(config): pass
def hooked(config, evaluate=reportgen.command.run.evaluation_of, **options):
    before(config)
    return evaluate(config, **options)
reportgen.command.run.evaluation_of = hooked
"""


def start(patch, *arguments, cwd, **options):
    """Start `reportgen run` after some Python code."""
    code = f"{_HOOK}\n{textwrap.dedent(patch)}\nmain()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([sys.executable, "-c", code, "run", *map(str, arguments)], cwd=cwd, **options)


def finish(process):
    """The exit status and the errors."""
    try:
        errors = process.communicate(timeout=120)[1]
    finally:
        process.kill()
    return process.returncode, errors


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
