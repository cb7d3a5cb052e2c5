"""Includes point one way: a file includes only its own layer and earlier ones."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Folders in one entry stand side by side, and neither includes the other. "." is the top folder.
HEADERS = ["core", "math", "lanes", "data", "argument", "order", "launch", "launch/cpu launch/gpu", "launch/jobs"]
HEADERS += ["algorithm", "mpi", "."]
SOURCES = ["runtime", "math", "cpu", "device", "residency", "checks", "planner", "recording", "mpi"]


def wrong_includes(top, layers, include_line):
    rank = {folder: i for i, entry in enumerate(layers) for folder in entry.split()}

    def layer(path):
        """The nearest listed folder, or None."""
        folders = path.parents if len(path.parts) == 1 else list(path.parents)[:-1]
        return next((name for name in map(Path.as_posix, folders) if name in rank), None)

    files = [file for file in top.rglob("*") if file.suffix in (".hpp", ".cuh", ".cpp", ".inc")]
    assert files
    for file in sorted(files):
        name = file.relative_to(top)
        own = layer(name)
        if own is None:
            yield f"{name} is in no layer"
            continue
        for target in re.findall(include_line, file.read_text(), re.MULTILINE):
            other = layer(Path(target))
            if other != own and (other is None or rank[other] >= rank[own]):
                yield f"{name} includes {target}"


class Layers(unittest.TestCase):
    def test_headers(self):
        self.assertEqual(list(wrong_includes(ROOT / "include/trine", HEADERS, r"^# *include <trine/(.+?)>")), [])

    def test_sources(self):
        self.assertEqual(list(wrong_includes(ROOT / "src", SOURCES, r'^# *include "(.+?)"')), [])


if __name__ == "__main__":
    unittest.main()
