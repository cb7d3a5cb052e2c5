"""A CMake project takes Trine's sources without installing, or asks the package for a part or a range."""

import json
import os
import re
import shlex
import unittest
from pathlib import Path

from toolbox import (BUILD, CXX, MPI_FLAGS, NVCC, PROGRAMS, SOURCE, AppTestCase, attempt, fields, installed, main,
                     needs, needs_cuda, new_folder, repository, run, slow)

needs_mpi = unittest.skipUnless(MPI_FLAGS, "this build has no MPI")


def configuring(build, *options):
    compilers = [f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_CUDA_COMPILER={NVCC}"]
    return ["cmake", "-GNinja", "-S", PROGRAMS, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *compilers, *options]


def configured(*options):
    build = new_folder()
    run(*configuring(build, *options))
    return build


def switch(value):
    return "ON" if value else "OFF"


def sources_in(file):
    """The file itself, or those that it joins in one of Meson's unity builds."""
    joined = re.findall("#include<(.*)>", file.read_text()) if re.search(r"-unity\d+$", file.stem) else [file]
    return [Path(name).resolve() for name in joined]


def commands(build):
    """The words of each source's compile command."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return {path: shlex.split(entry["command"]) for entry in entries for path in sources_in(build / entry["file"])}


def check_ranks(test, build):
    run("ninja", "-C", build, "ranks")
    output = run(*os.environ["OUTSIDE_MPIRUN"].split(), "-n", "2", build / "ranks")
    test.assertEqual(fields(output)["sum"], "499500")


@needs("cmake", "git")
class Sources(AppTestCase):
    def fetch_and_run(self, cuda, *options):
        build = configured(f"-DTRINE_URL={repository().as_uri()}", f"-DTRINE_CUDA={switch(cuda)}", *options)
        run("ninja", "-C", build)
        self.check_app(build / "app")
        self.assertEqual((build / "app_cuda").exists(), cuda)
        if cuda:
            self.check_app(build / "app_cuda", nvcc=True)
        return build

    def test_fetched_in_one_file(self):
        self.fetch_and_run(bool(NVCC), "-DTRINE_MPI=OFF", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")

    @slow
    def test_fetched_without_cuda(self):
        self.fetch_and_run(False, "-DCMAKE_BUILD_TYPE=Release")

    @needs_cuda
    @slow
    def test_fetched_with_cuda_as_a_shared_library(self):
        build = self.fetch_and_run(True, "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_CXX_VISIBILITY_PRESET=hidden")
        self.assertTrue(any(build.rglob("libtrine.so")))

    @needs_mpi
    @slow
    def test_mpi(self):
        check_ranks(self, configured(f"-DTRINE_FOLDER={SOURCE}", "-DTRINE_CUDA=OFF"))

    def test_sources_and_flags_are_those_of_meson(self):
        options = [f"-DTRINE_CUDA={switch(NVCC)}", f"-DTRINE_MPI={switch(MPI_FLAGS)}"]
        cmake = commands(configured(f"-DTRINE_FOLDER={SOURCE}", *options))
        library = [{path for path in each if path.is_relative_to(SOURCE / "src")} for each in (cmake, commands(BUILD))]
        self.assertTrue(library[0])
        self.assertEqual(*library)
        packages = {PROGRAMS / "app.cpp": "trine"} | dict.fromkeys(library[0], "trine")
        packages |= {PROGRAMS / "app.cu": "trine-cuda"} if NVCC else {}
        flags = {name: installed().pkg_config("--cflags-only-other", name) for name in set(packages.values())}
        for path, package in packages.items():
            self.assertLessEqual(set(flags[package]), set(cmake[path]), path)

    def test_bad_option(self):
        output = attempt(*configuring(new_folder(), f"-DTRINE_FOLDER={SOURCE}", "-DTRINE_CUDA=maybe")).stdout
        self.assertIn('TRINE_CUDA must be ON, OFF or AUTO, and is "maybe"', output)


@needs("cmake")
class Package(unittest.TestCase):
    def find(self, *requests):
        """For each, whether find_package finds it, and why not."""
        project = new_folder()
        lines = ["cmake_minimum_required(VERSION 3.22)", "project(app CXX)"]
        for request in requests:
            lines += [f"find_package(trine {request} QUIET)"]
            lines += [f'message("{request}: ${{trine_FOUND}} ${{trine_NOT_FOUND_MESSAGE}}")']
            lines += ["unset(trine_NOT_FOUND_MESSAGE)"]
        (project / "CMakeLists.txt").write_text("\n".join(lines))
        found = fields(run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={installed().prefix}", ".", cwd=project))
        return [found[request].strip() for request in requests]

    def test_version_ranges(self):
        version = installed().pkg_config("--modversion", "trine")[0]
        inside = [f"{version}...<99", f"0.1...{version}", "0.1...99"]
        outside = [f"0.1...<{version}", "98...99", "0.1...0.2", "0.1"]
        self.assertEqual(self.find(*inside, *outside), ["1"] * len(inside) + ["0"] * len(outside))

    def test_components(self):
        cuda, mpi, unknown, optional = self.find(
            "COMPONENTS cuda", "COMPONENTS mpi", "COMPONENTS hip", "OPTIONAL_COMPONENTS hip cuda mpi"
        )
        self.assertEqual(cuda, "1" if NVCC else "0 This Trine was built without cuda.")
        self.assertEqual(mpi, "1" if MPI_FLAGS else "0 This Trine was built without mpi.")
        self.assertRegex(unknown, '^0 Trine has no component "hip"')
        self.assertEqual(optional, "1")

    @needs_mpi
    def test_mpi(self):
        check_ranks(self, configured(f"-DCMAKE_PREFIX_PATH={installed().prefix}"))


main()
