"""What the outside tests share: the build's settings, scratch folders and an installed Trine."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["OUTSIDE_SOURCE"])
BUILD = Path(os.environ["OUTSIDE_BUILD"])
CXX = os.environ["OUTSIDE_CXX"]
NVCC = os.environ["OUTSIDE_NVCC"]
MPI_FLAGS = os.environ["OUTSIDE_MPI_FLAGS"].split()
REQUIRE_GPU = os.environ.get("TRINE_REQUIRE_GPU") == "1"
PROGRAMS = SOURCE / "test/package/programs"
ARCHITECTURE = "-arch=sm_75"
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Werror"]

_scratch = tempfile.TemporaryDirectory(prefix="trine-")

needs_cuda = unittest.skipUnless(NVCC, "this build has no CUDA")
slow = unittest.skipUnless(os.environ.get("OUTSIDE_LONG"), "it takes minutes; ./dev long runs it")


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"not installed: {', '.join(missing)}")


def new_folder():
    return Path(tempfile.mkdtemp(dir=_scratch.name))


def attempt(*command, env=None, cwd=None):
    """Runs a command. Its `stdout` holds both output streams."""
    return subprocess.run(
        [str(word) for word in command],
        env={**os.environ, "LC_ALL": "C", **(env or {})},
        cwd=cwd or _scratch.name,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(*command, **options):
    """Runs a command that must succeed, and returns its output."""
    result = attempt(*command, **options)
    if result.returncode != 0:
        raise AssertionError(f"{shlex.join(result.args)}\n{result.stdout[-6000:]}")
    return result.stdout


def fields(output):
    """The `name: value` lines of a program's output."""
    return dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)


class Installation:
    """What `meson install` makes of a build folder, lying elsewhere than the configured prefix."""

    def __init__(self, build):
        staging = new_folder()
        run("meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", staging)
        self.prefix = next(staging.rglob("include/trine")).parents[1].rename(staging / "moved")
        self.libdir = next(self.prefix.rglob("trine.pc")).parents[1]
        self.env = {}
        for name, folder in ("PKG_CONFIG_PATH", "pkgconfig"), ("LD_LIBRARY_PATH", ""):
            self.env[name] = os.pathsep.join(filter(None, [str(self.libdir / folder), os.getenv(name)]))

    def pkg_config(self, *arguments):
        if not shutil.which("pkg-config"):
            raise unittest.SkipTest("not installed: pkg-config")
        return shlex.split(run("pkg-config", *arguments, env=self.env))

    def host_flags(self):
        return ["-std=c++20", *self.pkg_config("--cflags", "trine")]

    def nvcc_flags(self):
        return ["-std=c++20", "-x", "cu", ARCHITECTURE, *self.pkg_config("--cflags", "trine-cuda")]


@functools.cache
def installed():
    return Installation(BUILD)


@functools.cache
def precompiled(compiler: str, *flags: str) -> list[str]:
    """The flags of a host file that starts with <trine/trine.hpp>, which is then read only once."""
    header = new_folder() / "common.hpp"
    header.write_text("#include <trine/trine.hpp>\n")
    all_flags = [*installed().host_flags(), *flags]
    run(compiler, *all_flags, "-x", "c++-header", header, "-o", f"{header}.gch")
    return [*all_flags, "-include", str(header)]


@functools.cache
def repository():
    """A git repository of the working tree as it is now, committed or not."""
    if not (SOURCE / ".git").exists():
        raise unittest.SkipTest("the sources are not a git checkout")
    copy = new_folder() / "trine"
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=SOURCE)
    for name in listing.split("\0"):
        if (SOURCE / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, copy / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Snapshot"]:
        run(*git, *step, cwd=copy)
    return copy


class AppTestCase(unittest.TestCase):
    def check_app(self, program, nvcc=False, env=None):
        """Runs a build of programs/app.cpp."""
        results = fields(run(program, env=env))
        self.assertEqual(results["single-cpu"], "right")
        self.assertEqual(results["parallel-cpu"], "right")
        if not nvcc:
            self.assertRegex(results["parallel-gpu"], "^unavailable, .*(nvcc|without CUDA)")
        elif REQUIRE_GPU:
            self.assertEqual(results["parallel-gpu"], "right")
        else:
            self.assertRegex(results["parallel-gpu"], "^right$|^unavailable, (?!.*nvcc)")


def main():
    """Runs the calling file's tests. The exit status is 77 if all were skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    failed, skipped = len(result.failures) + len(result.errors), len(result.skipped)
    passed = max(result.testsRun - failed - skipped, 0)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    sys.exit(1 if failed else 0 if passed else 77)
