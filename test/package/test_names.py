"""No call in the headers can reach a user's function by argument-dependent lookup."""

import functools
import re
import unittest

import lookups
from toolbox import CXX, MPI_FLAGS, NVCC, PROGRAMS, attempt, installed, main, needs, needs_cuda, new_folder, run

# clang gets through Trine's CUDA code this way, whatever it makes of the toolkit's own headers.
CUDA_PRELUDE = """\
#include <stdlib.h>
#define __CUDACC__
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#define alignas(...)
"""


@functools.cache
def syntax_tree(cuda):
    include = installed().prefix / "include"
    headers = sorted(path for path in include.glob("trine/**/*.hpp") if MPI_FLAGS or "/mpi" not in str(path))
    file = new_folder() / "headers.cpp"
    file.write_text(CUDA_PRELUDE * cuda + "".join(f'#include "{path}"\n' for path in headers))
    flags = [*installed().host_flags(), *MPI_FLAGS, "-w", "-fsyntax-only", "-fno-color-diagnostics"]
    flags += ["-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=trine"]
    if not cuda:
        return lookups.parse(run("clang++", *flags, file))
    settings = run(NVCC, "--dryrun", "-E", "none.cu")
    for folder in re.findall(r'"(?:-I|-isystem" ")([^"]+)"', settings):
        flags += ["-isystem", folder]
    flags += ["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_75", "-nocudainc", "-nocudalib"]
    return lookups.parse(attempt("clang++", *flags, "-ferror-limit=0", file).stdout)


@needs("clang++")
class Names(unittest.TestCase):
    def check_qualified(self, cuda):
        calls = lookups.open_calls(syntax_tree(cuda))
        functions = lookups.free_functions(syntax_tree(cuda)).values()
        for header in installed().prefix.glob("include/trine/**/*." + ("cuh" if cuda else "hpp")):
            calls |= lookups.open_calls_in_types(header, functions)
        advice = [f"{place.file.split('/include/')[-1]}:{place.line}: write {calls[place]}" for place in sorted(calls)]
        self.assertFalse(advice, "\n" + "\n".join(advice))

    def traps(self, cuda):
        """The flags that compile every_verb.cpp with a trap for each function of the headers."""
        names = {name for _, name in lookups.free_functions(syntax_tree(cuda)).values()}
        self.assertLessEqual({"run", "sum", *["call_cub"] * cuda}, names)
        folder = new_folder()
        traps = [f"TRAP({name})\n" for name in sorted(names) if re.fullmatch("[a-z_0-9]+", name)]
        (folder / "traps.inc").write_text("".join(traps))
        return [*MPI_FLAGS, "-I", folder, PROGRAMS / "every_verb.cpp"]

    def test_calls_are_qualified(self):
        self.check_qualified(cuda=False)

    @needs_cuda
    def test_calls_in_cuda_code_are_qualified(self):
        self.check_qualified(cuda=True)

    def test_the_search_finds_an_unqualified_call(self):
        file = new_folder() / "sample.cpp"
        file.write_text("namespace a { void f(int); template <class T> void g(T x) { a::f(x); f(x); f(1); } }")
        tree = lookups.parse(run("clang++", "-fsyntax-only", "-fno-color-diagnostics", "-Xclang", "-ast-dump", file))
        self.assertEqual(lookups.open_calls(tree), {lookups.Place(str(file), 1, 70): "a::f"})

    def test_every_verb_with_the_host_compiler(self):
        run(CXX, *installed().host_flags(), "-DTRINE_CHECKED", "-fsyntax-only", *self.traps(cuda=False))

    @needs_cuda
    def test_every_verb_with_nvcc(self):
        front_ends_only = ["-cuda", "--fdevice-syntax-only", "-o", new_folder() / "every_verb.ii"]
        run(NVCC, *installed().nvcc_flags(), *front_ends_only, *self.traps(cuda=True))


main()
