"""A user's program builds against an installed Trine, through pkg-config and through CMake."""

import functools
import shutil
import unittest

from toolbox import (ARCHITECTURE, CXX, NVCC, PROGRAMS, REQUIRE_GPU, AppTestCase, Installation, attempt,
                     fields, installed, main, needs, needs_cuda, new_folder, repository, run, slow)

LIBRARY_ONLY = ["-Dtests=false", "-Dsamples=false", "-Dmpi=disabled", "-Doptimization=0"]


@functools.cache
def unpacked_archive():
    packing, folder = new_folder(), new_folder()
    run("meson", "setup", packing, repository(), "-Dcuda=disabled", *LIBRARY_ONLY)
    run("meson", "dist", "-C", packing, "--no-tests", "--formats=gztar")
    shutil.unpack_archive(next(packing.glob("meson-dist/*.tar.gz")), folder)
    return next(folder.iterdir())


@functools.cache
def from_archive(kind, cuda):
    build = new_folder()
    options = [f"-Ddefault_library={kind}", f"-Dcuda={cuda}", *LIBRARY_ONLY]
    run("meson", "setup", build, unpacked_archive(), *options)
    run("ninja", "-C", build)
    return Installation(build)


class PkgConfig(AppTestCase):
    def build_and_run(self, trine, compiler):
        nvcc = compiler == NVCC
        source, package = ("app.cu", "trine-cuda") if nvcc else ("app.cpp", "trine")
        program = new_folder() / "app"
        flags = trine.pkg_config("--cflags", "--libs", package) + ([ARCHITECTURE] if nvcc else [])
        run(compiler, "-std=c++20", "-O2", PROGRAMS / source, *flags, "-o", program)
        self.check_app(program, nvcc, trine.env)

    def test_host_compiler(self):
        self.build_and_run(installed(), CXX)

    @needs("clang++")
    def test_clang(self):
        self.build_and_run(installed(), "clang++")

    @needs_cuda
    def test_nvcc(self):
        self.build_and_run(installed(), NVCC)

    @needs("git")
    @slow
    def test_static_archive_without_cuda(self):
        self.build_and_run(from_archive("static", "disabled"), CXX)

    @needs("git")
    @slow
    def test_shared_archive(self):
        trine = from_archive("shared", "enabled" if NVCC else "disabled")
        self.assertEqual(list(trine.libdir.glob("*.a")), [])
        for compiler in filter(None, [CXX, NVCC]):
            self.build_and_run(trine, compiler)


@needs("cmake")
class CMake(AppTestCase):
    def configure(self, trine, build, *options):
        settings = [f"-DCMAKE_PREFIX_PATH={trine.prefix}", f"-DCMAKE_CUDA_COMPILER={NVCC}"]
        return ["cmake", "-GNinja", "-S", PROGRAMS, "-B", build, *settings, *options]

    def build_and_run(self, trine, cuda):
        build = new_folder()
        version = trine.pkg_config("--modversion", "trine")[0]
        options = [f"-DWANTED_VERSION={version}", "-DCMAKE_CXX_FLAGS=-O2"]
        run(*self.configure(trine, build, *options))
        run("ninja", "-C", build)
        self.check_app(build / "app")
        if cuda:
            self.check_app(build / "app_cuda", nvcc=True)

    def test_moved_prefix(self):
        self.build_and_run(installed(), cuda=bool(NVCC))

    @needs("git")
    @slow
    def test_moved_prefix_without_cuda(self):
        self.build_and_run(from_archive("static", "disabled"), cuda=False)

    def test_later_version_is_refused(self):
        result = attempt(*self.configure(installed(), new_folder(), "-DWANTED_VERSION=99"))
        self.assertNotEqual(result.returncode, 0)
        self.assertIn('requested version "99"', result.stdout)


class Info(unittest.TestCase):
    def check_report(self, trine):
        """Runs the tool with no library path for Trine, from a prefix that has been moved."""
        settings = {"TRINE_MODE": "single-cpu", "TRINE_THREADS": "1", "TRINE_CPU_TARGET": "baseline"}
        report = fields(run(trine.prefix / "bin/trine-info", env=settings))
        expected = {
            "version": trine.pkg_config("--modversion", "trine")[0],
            "single-cpu": "available",
            "parallel-cpu": "available",
            "default mode": "single-cpu",
            "vector target": "baseline",
            "threads": "1",
        }
        self.assertEqual({name: report.get(name) for name in expected}, expected)
        if report["parallel-gpu"] == "available":
            self.assertRegex(report["device 0"], r", \d+ MiB free of [1-9]")
        else:
            self.assertRegex(report["parallel-gpu"], "^unavailable, .*cannot run: .")
            self.assertEqual(report["devices"], "0")
        return report

    def test_this_build(self):
        report = self.check_report(installed())
        if REQUIRE_GPU:
            self.assertEqual(report["parallel-gpu"], "available")

    @needs("git")
    @slow
    def test_static_without_cuda(self):
        report = self.check_report(from_archive("static", "disabled"))
        self.assertIn("built without CUDA", report["parallel-gpu"])

    @needs("git")
    @slow
    def test_shared(self):
        self.check_report(from_archive("shared", "enabled" if NVCC else "disabled"))

    def test_full_disk(self):
        result = attempt("sh", "-c", '"$0" >/dev/full', installed().prefix / "bin/trine-info")
        self.assertEqual(result.returncode, 1)
        self.assertIn("No space left on device", result.stdout)

    def test_bad_variable(self):
        for name in "TRINE_MODE", "TRINE_THREADS", "TRINE_CPU_TARGET", "TRINE_TRACE":
            result = attempt(installed().prefix / "bin/trine-info", env={name: "{many}"})
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stdout, f"^trine-info: .*{name}.*{{many}}")


main()
