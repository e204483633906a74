"""Each peer's own virtual environment, made on first use and kept in `.bench/envs`."""

import subprocess
import sys
from pathlib import Path

from benchmarks.measure import CACHE

_CURRENT = ("numpy==2.4.6", "pandas==3.1.2", "scikit-learn==1.9.1", "scipy==1.17.1", "matplotlib==3.11.2")
_OLDER = ("pandas==2.3.3", "plotly==5.24.1", "scipy==1.17.1")

# By the name of the peer's script in `peers/`, the usually quicker first.
PEERS = {
    "script": _CURRENT,
    "sklearn_evaluation": ("sklearn-evaluation==0.12.2", "six==1.17.0", *_CURRENT),
    "deepchecks": (
        "deepchecks==0.19.1",
        "numpy==2.3.5",
        "scikit-learn==1.7.2",
        "setuptools==80.10.2",
        *_OLDER,
    ),
    "evidently": ("evidently==0.7.23", "numpy==2.4.6", "scikit-learn==1.9.1", *_OLDER),
}


def peer_python(peer: str) -> Path:
    """The peer's interpreter. A failed install is tried again next time; until then the peer fails."""
    folder = CACHE / "envs" / peer
    python, stamp, pins = folder / "bin" / "python", folder / "pins.txt", "\n".join(PEERS[peer])
    if not stamp.exists() or stamp.read_text() != pins:
        print(f"Installing {peer}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        pip = [sys.executable, "-m", "pip", "--python", str(python)]
        install = subprocess.run([*pip, "install", "--compile", *PEERS[peer]], capture_output=True, text=True)
        if install.returncode:
            print(install.stderr, file=sys.stderr)
        else:
            stamp.write_text(pins)
    return python
