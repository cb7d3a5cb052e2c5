"""table.py BUILD [GROUPS [ROWS]]: runs every benchmark of a build folder as one table.

The rows are also saved, with times in seconds, in BUILD/results.tsv.
"""

import json
import subprocess
import sys
from pathlib import Path

build, filters = Path(sys.argv[1]), sys.argv[2:]
results = build.resolve() / "results.tsv"
results.unlink(missing_ok=True)

failed = []
programs = json.loads((build / "meson-info/intro-benchmarks.json").read_text())
for position, program in enumerate(programs):
    options = ["--save", results] + (["--no-header"] if position > 0 else [])
    if subprocess.run(program["cmd"] + options + filters, cwd=build).returncode != 0:
        failed.append(program["name"])

print(f"\nThe ratio is the peer's time over Trine's. The rows are saved in {results}")
if failed:
    sys.exit("These benchmarks failed: " + ", ".join(failed))
