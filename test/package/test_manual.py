"""Compiles the code in README.md and docs/.

A ```cpp block that has `int main` is a program. The other blocks of a page form one file:
  ```cpp           statements, in a scope nested in that of the block before; `mode` is given
  ```cpp global    declarations at namespace scope
  ```cpp cuda      like global, but the page needs nvcc for it
  <!-- cpp: ... -->  statements that the reader does not see
"""

import re
import unittest

from toolbox import CXX, MPI_FLAGS, NVCC, SOURCE, installed, main, new_folder, run

BLOCK = re.compile(
    r"^ *```cpp(?: (?P<kind>[^\n]+))?\n(?P<code>.*?)^ *```$|<!-- cpp: (?P<hidden>.*?) -->",
    re.MULTILINE | re.DOTALL,
)
HEADERS = ["array", "cstdint", "cstdio", "span", "trine/trine.hpp", "vector"]


def sources(page):
    """Yields (text, whether it needs nvcc) for each file that a page makes."""
    text = page.read_text()
    declarations, statements = [], []
    for block in BLOCK.finditer(text):
        part = "hidden" if block["hidden"] else "code"
        line = text.count("\n", 0, block.start(part)) + 1
        code = f'#line {line} "{page}"\n{block[part]}\n'
        if "int main(" in code:
            yield code, block["kind"] == "cuda"
        elif block["kind"]:
            declarations.append((code, block["kind"] == "cuda"))
        else:
            statements.append(code)
    if declarations or statements:
        includes = "".join(f"#include <{header}>\n" for header in HEADERS)
        body = "{\n".join(statements) + "}" * (len(statements) - 1)
        joined = includes + "".join(code for code, _ in declarations)
        yield f"{joined}void page(trine::Mode mode) {{\n{body}}}\n", any(cuda for _, cuda in declarations)


def page_test(page):
    def test(self):
        trine = installed()
        for text, cuda in sources(page):
            if cuda and not NVCC:
                self.skipTest("this build has no CUDA")
            if "trine/mpi" in text and not MPI_FLAGS:
                self.skipTest("this build has no MPI")
            file = new_folder() / "page.cpp"
            file.write_text(text)
            if cuda:
                run(NVCC, *trine.nvcc_flags(), *MPI_FLAGS, "-cuda", file, "-o", file.with_suffix(".ii"))
            else:
                run(CXX, *trine.host_flags(), *MPI_FLAGS, "-fsyntax-only", file)

    return test


class Manual(unittest.TestCase):
    pass


for path in [*SOURCE.glob("README.md"), *SOURCE.glob("docs/*.md")]:
    if any(sources(path)):
        setattr(Manual, f"test_{path.stem}", page_test(path))

main()
