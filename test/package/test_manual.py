"""Builds and runs the code in README.md and docs/, and follows their links.

A ```cpp block that has `int main` is a program. It must print what the ```output block after it shows,
or what its `// prints` comment says. A ```cpp cuda program needs nvcc, and a GPU to run. The other
blocks of a page form one program, which must run to its end:
  ```cpp           statements, in a scope nested in that of the block before; `mode` is given
  ```cpp global    declarations at namespace scope
  <!-- cpp: ... -->  statements that the reader does not see
"""

import re
import unittest

from toolbox import CXX, MPI_FLAGS, NVCC, REQUIRE_GPU, SOURCE, installed, main, new_folder, precompiled, run

BLOCK = re.compile(
    r"^ *```cpp(?: (?P<kind>[^\n]+))?\n(?P<code>.*?)^ *```$|<!-- cpp: (?P<hidden>.*?) -->",
    re.MULTILINE | re.DOTALL,
)
SHOWN = re.compile(r"\s*```output\n(.*?)```", re.DOTALL)
HEADERS = ["array", "cstdint", "cstdio", "span", "trine/trine.hpp", "vector"]
ONE_TARGET = "-DTRINE_CPU_TARGETS=baseline"
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


def sources(page):
    """Yields (text, whether it needs nvcc, its output or None) for each program that a page makes."""
    text = page.read_text()
    declarations, statements = [], []
    for block in BLOCK.finditer(text):
        part = "hidden" if block["hidden"] else "code"
        line = text.count("\n", 0, block.start(part)) + 1
        code = f'#line {line} "{page}"\n{block[part]}\n'
        if "int main(" in code:
            shown = SHOWN.match(text, block.end()) or re.search("// prints (.*)", code)
            yield code, block["kind"] == "cuda", shown[1] if shown else f"{page}:{line} shows no output"
        elif block["kind"]:
            declarations.append(code)
        else:
            statements.append(code)
    if declarations or any("trine::" in code for code in statements):
        includes = "".join(f"#include <{header}>\n" for header in HEADERS)
        body = "{\n".join(statements) + "}" * (len(statements) - 1)
        call = "int main() { page(trine::default_mode()); }\n"
        yield f"{includes}{''.join(declarations)}void page(trine::Mode mode) {{\n{body}}}\n{call}", False, None


def lines_of(output):
    return [line.rstrip() for line in output.strip().splitlines()]


class Manual(unittest.TestCase):
    def check(self, text, cuda, shown):
        trine = installed()
        if cuda and not NVCC:
            self.skipTest("this build has no CUDA")
        mpi = "trine/mpi" in text
        if mpi and not MPI_FLAGS:
            self.skipTest("this build has no MPI")
        file = new_folder() / "page.cpp"
        file.write_text(text)
        program = file.with_suffix("")
        package = "trine-mpi" if mpi else "trine"
        if mpi and shown is None:  # its statements need a communicator
            run(CXX, *trine.host_flags(), *MPI_FLAGS, "-fsyntax-only", file)
            return
        if cuda and not REQUIRE_GPU:
            run(NVCC, *trine.nvcc_flags(), "-cuda", "--fdevice-syntax-only", file, "-o", file.with_suffix(".ii"))
            self.skipTest("it compiles; TRINE_REQUIRE_GPU=1 runs it")
        modes = ["single-cpu", "parallel-cpu"]
        if REQUIRE_GPU and shown is not None and not mpi:
            libraries = trine.pkg_config("--libs", "trine-cuda") + ["-lcufft"] * ("cufft.h" in text)
            run(NVCC, *trine.nvcc_flags(), ONE_TARGET, file, *libraries, "-o", program)
            modes.append("parallel-gpu")
        else:
            flags = [*trine.host_flags(), *MPI_FLAGS] if mpi else precompiled(CXX, ONE_TARGET)
            run(CXX, *flags, file, *trine.pkg_config("--libs", package), "-o", program)
        for mode in modes:
            output = run(program, env={**trine.env, "TRINE_MODE": mode})
            if shown is not None:
                self.assertEqual(lines_of(output), lines_of(shown))

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles])


for path in PAGES:
    for number, source in enumerate(sources(path), 1):
        setattr(Manual, f"test_{path.stem}_{number}", lambda self, source=source: self.check(*source))

main()
