"""The benchmark's data files, made on first use and kept in `.bench/data`."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import CACHE, ROOT, SESSION, module


@dataclass(frozen=True)
class Table:
    kind: str = "binary"  # a key of `kinds.KINDS`
    width: int = 2  # classes, labels, models or features, by kind
    format: str = "csv"

    def file(self, rows: int) -> Path:
        rows = min(rows, SESSION.most_rows)
        path = CACHE / "data" / f"{self.kind}-{self.width}-{rows}.{self.format}"
        if not path.exists():
            print(f"Generating {path.name}", file=sys.stderr)
            command = module("generate", self.kind, str(self.width), str(rows), path)
            subprocess.run(command, cwd=ROOT, check=True)
        return path

    def config(self, rows: int) -> dict[str, dict[str, object]]:
        """The smallest config that reads it."""
        return {
            "dataset": {"path": str(self.file(rows)), "target": "label"},
            "model": {"scores": "p_{class}"} if self.kind == "classes" else {"score": "score"},
        }
