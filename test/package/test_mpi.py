"""An MPI program builds against an installed Trine, and no other package mentions MPI."""

import os
import unittest

from toolbox import ARCHITECTURE, CXX, NVCC, PROGRAMS, fields, installed, main, needs_cuda, new_folder, run


class Packages(unittest.TestCase):
    def build_and_run(self, package, *compiler):
        trine, folder = installed(), new_folder()
        run(*compiler, "-std=c++20", *trine.pkg_config("--cflags", package), "-c", PROGRAMS / "ranks.cpp", cwd=folder)
        run(compiler[0], "ranks.o", *trine.pkg_config("--libs", package), "-o", "ranks", cwd=folder)
        output = run(*os.environ["OUTSIDE_MPIRUN"].split(), "-n", "2", folder / "ranks", env=trine.env)
        self.assertEqual(fields(output)["sum"], "499500")

    def test_host_compiler(self):
        self.build_and_run("trine-mpi", CXX)

    @needs_cuda
    def test_nvcc(self):
        self.build_and_run("trine-mpi-cuda", NVCC, "-x", "cu", ARCHITECTURE)

    def test_the_rest_needs_no_mpi(self):
        self.assertNotIn("-lmpi", installed().pkg_config("--libs", "--static", "trine"))


main()
