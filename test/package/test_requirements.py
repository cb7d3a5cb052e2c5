"""What Trine cannot work with gets one clear message, and system headers do not disturb it."""

import os
import re
import unittest

from toolbox import CXX, MPI_FLAGS, NVCC, SOURCE, attempt, installed, main, needs_cuda, new_folder, run

USER_HEADERS = ["trine/trine.hpp", "trine/math.hpp", "trine/sort.hpp"] + ["trine/mpi.hpp"] * bool(MPI_FLAGS)
SYSTEM_HEADERS = """
    complex.h termios.h tgmath.h unistd.h signal.h fcntl.h pthread.h dirent.h netdb.h syslog.h elf.h
    sys/dir.h sys/ioctl.h sys/mman.h sys/param.h sys/socket.h sys/stat.h sys/sysmacros.h
    curses.h term.h X11/Xlib.h X11/Xutil.h
""".split()
WINDOWS_MACROS = ["near", "far", "IN", "OUT", "small char", "interface struct", "min(a, b) a", "max(a, b) a"]


def source(text):
    path = new_folder() / "user.cpp"
    path.write_text(text)
    return path


def errors(*command):
    return re.findall(r"\berror: .*", attempt(*command).stdout)


class Compilers(unittest.TestCase):
    def check_one_message(self, words, *command):
        found = errors(*command, source("#include <trine/sort.hpp>\n"))
        self.assertEqual(len(found), 1, found)
        self.assertIn(words, found[0])

    def test_cpp17(self):
        self.check_one_message("needs C++20", CXX, *installed().host_flags(), "-std=c++17", "-fsyntax-only")

    def test_cpp17_from_every_header(self):
        headers = installed().prefix.glob("include/trine/**/*.hpp")
        headers = [path for path in headers if MPI_FLAGS or "mpi" not in (path.stem, path.parent.name)]
        found = errors(CXX, *installed().host_flags(), *MPI_FLAGS, "-std=c++17", "-w", "-M", *headers)
        self.assertEqual(["needs C++20" in error for error in found], [True] * len(headers))

    def test_old_host_compiler(self):
        pretend = ["-w", "-D__GNUC__=11", "-D__clang_major__=13"]
        self.check_one_message("is too old", CXX, *installed().host_flags(), *pretend, "-E")

    @needs_cuda
    def test_old_architecture(self):
        if "sm_52" not in run(NVCC, "--list-gpu-code"):
            self.skipTest("this nvcc has no architecture that is too old")
        flags = [flag for flag in installed().nvcc_flags() if not flag.startswith("-arch")]
        self.check_one_message("-arch=native", NVCC, *flags, "-c")


class Configuring(unittest.TestCase):
    def configure(self, *options, **variables):
        library_only = ["-Dtests=false", "-Dsamples=false", "-Dmpi=disabled"]
        return attempt("meson", "setup", new_folder(), SOURCE, *library_only, *options, env=variables)

    def test_old_nvcc(self):
        nvcc = new_folder() / "nvcc"
        nvcc.write_text("#!/bin/sh\necho 'Cuda compilation tools, release 12.4, V12.4.131'\n")
        nvcc.chmod(0o755)
        for choice, status in ("auto", 0), ("enabled", 1):
            result = self.configure(f"-Dcuda={choice}", PATH=f"{nvcc.parent}:{os.environ['PATH']}")
            self.assertEqual(result.returncode, status, result.stdout)
            self.assertRegex(result.stdout, "needs CUDA 12.6 or later, and .* is 12.4")
            self.assertNotRegex(result.stdout, "CUDA *: YES")

    def test_old_libraries(self):
        for name, version in ("fmt", "8.1.1"), ("tbb", "2020.3"):
            folder = new_folder()
            (folder / f"{name}.pc").write_text(f"Name: {name}\nDescription:\nVersion: {version}\n")
            result = self.configure("-Dcuda=disabled", PKG_CONFIG_PATH=str(folder))
            self.assertRegex(result.stdout, f"ERROR: .*Trine needs .* or later, and this is {version}")


class Macros(unittest.TestCase):
    def test_system_headers_come_first_and_keep_their_macros(self):
        text = "#include <bits/stdc++.h>\n"
        text += "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in SYSTEM_HEADERS)
        text += "".join(f"#define {macro}\n" for macro in WINDOWS_MACROS)
        text += "".join(f"#include <{name}>\n" for name in reversed(USER_HEADERS))
        text += "static_assert(B0 == 0 && sizeof(I) == 8 && max(1, 2) == 1);\n"
        run(CXX, *installed().host_flags(), *MPI_FLAGS, "-std=gnu++20", "-fsyntax-only", source(text))


main()
