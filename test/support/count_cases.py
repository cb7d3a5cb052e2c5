"""Prints "N passed, N failed, N skipped" over all the cases in Meson's JSON test logs."""

import fileinput
import json
import re

# doctest's closing line, or that of the outside tests.
COUNTS = re.compile(r"(\d+) passed(?: \||,) +(\d+) failed(?: \||,) +(\d+) skipped")


def cases(run):
    """A program that does not count its cases is one case."""
    found = COUNTS.search(run.get("stdout") or "")
    passed, failed, skipped = map(int, found.groups()) if found else (0, 0, 0)
    if run["result"] == "OK":
        return max(passed, 1), failed, skipped
    if run["result"] == "SKIP":
        return 0, 0, max(skipped, 1)
    return passed, max(failed, 1), skipped


with fileinput.input(encoding="utf-8") as log:
    totals = map(sum, zip(*(cases(json.loads(line)) for line in log)))
    print("{} passed, {} failed, {} skipped".format(*totals))
