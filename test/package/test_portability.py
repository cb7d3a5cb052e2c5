"""Other compilers and targets accept the headers and give the same bits."""

import functools
import platform
import re
import unittest
from pathlib import Path

from toolbox import CXX, MPI_FLAGS, PROGRAMS, SOURCE, WARNINGS, attempt, installed, main, needs, new_folder, run, slow

MINGW = "x86_64-w64-mingw32-g++-posix"
ARM = "aarch64-linux-gnu-g++"
CHECKSUM_TEST = [SOURCE / "test/math" / name for name in ["checksum.cpp", "functions.cpp"]]
RUNNER = [SOURCE / "test/support" / name for name in ["main.cpp", "runner.cpp"]]

# libstdc++ does not survive these macros itself, so it comes first.
WINDOWS_PRELUDE = """\
#include <bits/stdc++.h>
#include <windows.h>
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
"""


def public_headers(mpi):
    include = installed().prefix / "include"
    names = sorted(str(path.relative_to(include)) for path in include.glob("trine/**/*.hpp"))
    return [name for name in names if mpi or "mpi" not in name]


def file_including(headers, prelude=""):
    path = new_folder() / "headers.cpp"
    path.write_text(prelude + "".join(f"#include <{name}>\n" for name in headers))
    return path


def portable_sources():
    """The library's sources in a build without CUDA."""
    lists = re.findall(r"trine_(?:no_cuda_)?sources = files\((.*?)\)", (SOURCE / "src/meson.build").read_text(), re.S)
    return [SOURCE / "src" / name for name in re.findall(r"'(.+?)'", "".join(lists))]


@functools.cache
def cross_flags():
    """Shows a cross compiler the dependencies' headers without the rest of /usr/include."""
    folder = new_folder()
    probe = file_including(["tbb/version.h", "fmt/core.h", "doctest/doctest.h", "dlpack/dlpack.h"])
    used = run(CXX, *installed().host_flags(), "-M", probe).split()
    for package in "tbb", "oneapi", "fmt", "doctest", "dlpack":
        path = next(Path(name) for name in used if f"/{package}/" in name)
        (folder / package).symlink_to(next(parent for parent in path.parents if parent.name == package))
    return ["-isystem", folder, *installed().host_flags()]


class Headers(unittest.TestCase):
    @slow
    def test_each_compiles_alone(self):
        flags = [*installed().host_flags(), *MPI_FLAGS, *WARNINGS, "-fsyntax-only"]
        for header in public_headers(mpi=MPI_FLAGS):
            with self.subTest(header):
                run(CXX, *flags, file_including([header]))

    @needs("clang++")
    def test_clang(self):
        flags = [*installed().host_flags(), *MPI_FLAGS, *WARNINGS, "-fsyntax-only"]
        run("clang++", *flags, file_including(public_headers(mpi=MPI_FLAGS)))

    @needs(ARM)
    def test_aarch64(self):
        run(ARM, *cross_flags(), *WARNINGS, "-fsyntax-only", file_including(public_headers(mpi=False)))

    def test_users_files_see_neither_tbb_nor_fmt(self):
        used = run(CXX, *installed().host_flags(), "-M", file_including(public_headers(mpi=False)))
        self.assertNotRegex(used, r"/(tbb|fmt)/")


@needs(MINGW)
class Windows(unittest.TestCase):
    def test_headers_after_windows_h(self):
        user = file_including([*public_headers(mpi=False), PROGRAMS / "loops.cpp"], WINDOWS_PRELUDE)
        run(MINGW, *cross_flags(), *WARNINGS, "-O2", "-c", user, "-o", user.with_suffix(".o"))

    @slow
    def test_portable_sources(self):
        sources = portable_sources()
        self.assertTrue(sources)
        run(MINGW, *cross_flags(), "-I", SOURCE / "src", "-Wall", "-Werror", "-fsyntax-only", *sources)


class SameBits(unittest.TestCase):
    def check(self, compiler, flags, libraries, emulator, instructions):
        folder = new_folder()
        build = [compiler, *flags, "-O2"]
        run(*build, *WARNINGS, "-S", PROGRAMS / "loops.cpp", "-o", folder / "loops.s")
        for instruction in instructions:
            self.assertTrue(re.search(instruction, (folder / "loops.s").read_text()), instruction)
        run(compiler, folder / "loops.s", *libraries, "-o", folder / "loops")
        self.assertEqual(run(*emulator, folder / "loops", env=installed().env), reference_digest())

        # The known checksums are in the test.
        test_flags = ["-I", SOURCE / "test", "-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS"]
        run(*build, *test_flags, "-c", *CHECKSUM_TEST, cwd=folder)
        objects = folder.glob("*.o")
        run(compiler, *flags, *test_flags, *objects, *RUNNER, *libraries, "-o", "checksum", cwd=folder)
        cases = ["--test-case-exclude=[parallel-cpu]*"] if emulator else []
        run(*emulator, folder / "checksum", *cases, env={**installed().env, "TRINE_REQUIRE_GPU": "0"})

    @slow
    @needs("clang++")
    @unittest.skipUnless(platform.machine() == "x86_64", "not an x86-64 machine")
    def test_clang(self):
        libraries = installed().pkg_config("--libs", "trine")
        square_roots = [rf"vsqrtp{kind}\s.*%{width}mm" for kind in "sd" for width in "yz"]
        self.check("clang++", installed().host_flags(), libraries, [], square_roots)

    @needs(ARM, "qemu-aarch64")
    @slow
    def test_aarch64_with_neon(self):
        folder = new_folder()
        run(ARM, *cross_flags(), "-DFMT_HEADER_ONLY", "-I", SOURCE / "src", "-c", *portable_sources(), cwd=folder)
        # There is no TBB for this target, and SingleCpu never calls it.
        libraries = [*folder.glob("*.o"), "-static", "-Wl,--unresolved-symbols=ignore-all"]
        square_roots = [r"fsqrt\sv\d+\.4s", r"fsqrt\sv\d+\.2d"]
        self.check(ARM, cross_flags(), libraries, ["qemu-aarch64"], square_roots)


@functools.cache
def built_for(targets, *flags):
    """An object file of loops.cpp, for a value of TRINE_CPU_TARGETS."""
    path = new_folder() / "loops.o"
    flags = (*installed().host_flags(), *WARNINGS, "-O2", f"-DTRINE_CPU_TARGETS={targets}", *flags)
    run(CXX, *flags, "-c", PROGRAMS / "loops.cpp", "-o", path)
    return path


def linked(*objects):
    program = new_folder() / "loops"
    run(CXX, *objects, *installed().pkg_config("--libs", "trine"), "-o", program)
    return program


def references(targets):
    """What each function refers to in an unoptimised build of every verb."""
    folder = new_folder()
    (folder / "traps.inc").touch()
    flags = [*installed().host_flags(), "-I", folder, f"-DTRINE_CPU_TARGETS={targets}"]
    run(CXX, *flags, "-c", PROGRAMS / "every_verb.cpp", "-o", folder / "verbs.o")
    sections = run("objdump", "-r", folder / "verbs.o").split("RELOCATION RECORDS FOR ")
    functions = [re.findall(r"_Z\w+", each) for each in sections if re.match(r"\[\.text\._Z[NKZ]+5trine", each)]
    return {name: set(used) for name, *used in functions}


@unittest.skipUnless(platform.machine() == "x86_64", "not an x86-64 machine")
class CpuTargets(unittest.TestCase):
    def check(self, value, compiled):
        symbols = run("nm", built_for(value))
        self.assertEqual(set(re.findall(r"run_(baseline|avx2|avx512)", symbols)), compiled)
        if value.startswith("avx") and value not in Path("/proc/cpuinfo").read_text():
            self.skipTest(f"this CPU lacks {value}")
        program = linked(built_for(value))
        for cap in "baseline", "avx2", "avx512":
            env = {**installed().env, "TRINE_CPU_TARGET": cap, "TRINE_COMPARE": "1"}
            self.assertEqual(run(program, env=env), reference_digest())

    def test_baseline(self):
        self.check("baseline", {"baseline"})

    def test_avx2(self):
        self.check("avx2", {"avx2"})

    def test_avx512(self):
        self.check("avx512", {"avx512"})

    def test_up_to_avx2(self):
        self.check("up_to_avx2", {"baseline", "avx2"})

    def test_a_bad_value_is_one_error(self):
        for value in "avx3", "AVX2", "1", "":
            flags = [*installed().host_flags(), f"-DTRINE_CPU_TARGETS={value}", "-fsyntax-only"]
            output = attempt(CXX, *flags, PROGRAMS / "loops.cpp").stdout
            self.assertRegex(output, "error: .*Trine: TRINE_CPU_TARGETS must be baseline, avx2")
            self.assertEqual(output.count("error: "), 1)

    @needs("qemu-x86_64")
    def test_an_older_cpu_is_an_error(self):
        result = attempt("qemu-x86_64", "-cpu", "Nehalem", linked(built_for("avx2")), env=installed().env)
        self.assertIn("this CPU lacks the vector target that TRINE_CPU_TARGETS names", result.stdout)

    @needs("qemu-x86_64")
    def test_a_file_keeps_its_own_targets_beside_another(self):
        # The linker keeps the first of two functions with one name.
        other = built_for("avx2", "-Dmain=other_main", "-Dprint_digest=other_digest", "-Wno-return-type")
        program = linked(other, built_for("baseline"))
        self.assertEqual(run("qemu-x86_64", "-cpu", "Nehalem", program, env=installed().env), reference_digest())

    def test_no_function_has_two_definitions(self):
        every, one = references("all"), references("avx2")
        shared = every.keys() & one.keys()
        self.assertTrue(shared)
        self.assertEqual([name for name in shared if every[name] != one[name]], [])


@functools.cache
def reference_digest():
    program = new_folder() / "loops"
    libraries = installed().pkg_config("--libs", "trine")
    run(CXX, *installed().host_flags(), "-O2", PROGRAMS / "loops.cpp", *libraries, "-o", program)
    return run(program, env=installed().env)


main()
