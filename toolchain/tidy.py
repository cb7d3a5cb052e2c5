"""tidy.py BUILD [FILE...] [-- FLAG...]: runs clang-tidy on a build's sources, and on further files.

Most of clang-tidy's time goes on headers. So sources with the same flags are read in batches, each
source in a namespace of its own, after the headers of them all.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BATCH_SIZE = 12
INCLUDE = re.compile(r'^#include ([<"])(.+?)[>"]', re.MULTILINE)
# What would mean something else inside a namespace, or after other headers.
STANDS_ALONE = re.compile(
    r'^(#(?!include)|#include ".*\.inc"|namespace \w|template <>|int main\(\)|\w[^(=]* \w+::\w+\()|operator new',
    re.MULTILINE,
)
LIBRARY = re.compile(r"src/(?!mpi/|.*(no_cuda|mingw))")

Flags = tuple[str, ...]


def flags_by_file(build: Path) -> dict[Path, Flags]:
    """Leaves out generated sources, and the flags that name a target's own files."""
    found: dict[Path, Flags] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if entry["file"].startswith("../"):
            words = shlex.split(entry["command"].split(" -MD ")[0])
            flags = words[next(i for i, word in enumerate(words) if word.startswith("-")) :]
            found[(build / entry["file"]).resolve()] = tuple(flag for flag in flags if not flag.endswith(".p"))
    return found


def batch_text(files: list[Path]) -> str:
    lines = []
    for file in files:
        for bracket, name in INCLUDE.findall(file.read_text()):
            is_beside = bracket == '"' and (file.parent / name).exists()
            lines.append(f"#include <{file.parent / name if is_beside else name}>")
    lines = list(dict.fromkeys(lines))
    for number, file in enumerate(files):
        lines += [f"namespace source_{number} {{", f'#include "{file}"', "}"]
    return "\n".join(lines) + "\n"


def units(build: Path, further: list[Path]) -> Iterator[tuple[Path, Flags]]:
    """The files to read, the longest first."""
    flags_of = flags_by_file(build)
    library_flags = flags_of[SOURCE / "src/planner/run.cpp"]
    for file in further:
        flags_of.setdefault(file, flags_of.get(SOURCE / "src/mpi/collective.cpp", library_flags))

    library, alone, groups = [], [], defaultdict(list)
    for file, flags in sorted(flags_of.items()):
        name = file.relative_to(SOURCE)
        if LIBRARY.match(name.as_posix()):
            library.append(file)
        elif file in further or STANDS_ALONE.search(file.read_text()):
            alone.append((file, flags))
        else:
            groups[name.parts[0], flags].append(file)

    texts = [("".join(f'#include "{file}"\n' for file in library), library_flags)]
    for (_, flags), files in groups.items():
        texts += [(batch_text(files[i : i + BATCH_SIZE]), flags) for i in range(0, len(files), BATCH_SIZE)]
    for number, (text, flags) in enumerate(texts):
        batch = build / f"batch_{number}.cpp"
        batch.write_text(text)
        yield batch, flags
    yield from alone


def main() -> None:
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    if split == 0:
        sys.exit(__doc__)
    build, *further = (Path(word).resolve() for word in words[:split])

    def passes(unit: tuple[Path, Flags]) -> bool:
        command = ["clang-tidy", "--quiet", str(unit[0]), "--", *unit[1], "-fno-caret-diagnostics", *words[split + 1 :]]
        return subprocess.run(command, cwd=build, check=False).returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, units(build, further)))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
