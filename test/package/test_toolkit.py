"""What differs between versions of the CUDA toolkit builds, and is right in every available mode."""

import re

from toolbox import NVCC, PROGRAMS, SOURCE, AppTestCase, installed, main, needs_cuda, new_folder, run


@needs_cuda
class Toolkit(AppTestCase):
    def build(self, source):
        trine, program = installed(), new_folder() / "program"
        libraries = trine.pkg_config("--libs", "trine-cuda")
        run(NVCC, *trine.nvcc_flags(), "-O2", "--Werror=all-warnings", source, *libraries, "-o", program)
        return program

    def test_the_readmes_program(self):
        source = new_folder() / "readme.cpp"
        source.write_text(re.search(r"```cpp\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)[1])
        self.assertEqual(run(self.build(source), env=installed().env), "1e+06\n")

    def test_sorts_scans_and_narrow_atomics(self):
        self.check_app(self.build(PROGRAMS / "toolkit.cpp"), nvcc=True, env=installed().env)


main()
