"""The same call in a .cu and a .cpp file behaves the same, however the two are linked."""

import itertools
import unittest

from toolbox import CXX, NVCC, PROGRAMS, REQUIRE_GPU, fields, installed, main, needs_cuda, new_folder, run

ANSWER = "200000 100000"


@needs_cuda
class Mixed(unittest.TestCase):
    def check(self, program):
        results = fields(run(program, env=installed().env))
        for file, mode in itertools.product(["host", "nvcc"], ["single-cpu", "parallel-cpu"]):
            self.assertEqual(results[f"{file} {mode}"], ANSWER)
        self.assertIn("nvcc", results["host parallel-gpu"])
        self.assertNotIn("nvcc", results["nvcc parallel-gpu"])
        if REQUIRE_GPU:
            self.assertEqual(results["nvcc parallel-gpu"], ANSWER)

    def link_every_way(self, level):
        trine, folder = installed(), new_folder()
        host, cuda, start = (folder / name for name in ["host.o", "cuda.o", "main.o"])
        call = PROGRAMS / "mixed_call.cpp"
        run(CXX, *trine.host_flags(), level, "-fPIC", "-c", call, "-o", host)
        run(NVCC, *trine.nvcc_flags(), level, "-Xcompiler=-fPIC", "-c", call, "-o", cuda)
        run(CXX, *trine.host_flags(), level, "-c", PROGRAMS / "mixed_main.cpp", "-o", start)

        # nvcc links, so that the CUDA runtime is there with a shared Trine too.
        program, library = folder / "program", folder / "calls.so"
        trine_libraries = trine.pkg_config("--libs", "trine-cuda")
        for objects, split in itertools.product(([host, cuda], [cuda, host]), range(3)):
            in_program, in_library = objects[:split], objects[split:]
            with self.subTest(program=in_program, library=in_library):
                if in_library:
                    run(NVCC, "-shared", *in_library, *trine_libraries, "-o", library)
                    in_program += ["-Xlinker", library]
                run(NVCC, start, *in_program, *trine_libraries, "-o", program)
                self.check(program)

    def test_unoptimised(self):
        self.link_every_way("-O0")

    def test_optimised(self):
        self.link_every_way("-O2")


main()
