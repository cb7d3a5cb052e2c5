"""The samples of release 1.0.0, unchanged, build against today's Trine and still get their answers."""

import re
import shutil
import unittest

from toolbox import CXX, MPI_FLAGS, SOURCE, WARNINGS, attempt, installed, main, needs, new_folder, run

RELEASE = "6b15856c09d23ec2eb4a7c1f707f257075af2b2d"


@needs("git")
class Release(unittest.TestCase):
    def unpack_samples(self):
        folder = new_folder()
        archive = folder / "samples.tar"
        if attempt("git", "archive", "--output", archive, f"{RELEASE}:samples", cwd=SOURCE).returncode != 0:
            self.skipTest("there is no git history with release 1.0.0")
        shutil.unpack_archive(archive, folder)
        return folder

    def test_samples(self):
        folder, trine = self.unpack_samples(), installed()
        samples = [path for path in sorted(folder.glob("*.cpp")) if MPI_FLAGS or "mpi" not in path.stem]
        self.assertGreaterEqual(len(samples), 13)

        # The release's own options for a short run.
        listed = re.findall(r"'name': '(\w+)',\s*'args': \[(.*?)\]", (folder / "meson.build").read_text())
        options = {name: re.findall(r"'(.*?)'", words) for name, words in listed}
        options |= {"demo": ["--size", "1000"], "level": ["ones.f32"]}
        options["nbody"] += ["--steps", "20"]  # its 1,000 take minutes without optimisation
        (folder / "ones.f32").write_bytes(b"\0\0\x80\x3f" * 100)

        # Reading the headers once, and not optimising, takes a fraction of the time.
        compiler = [CXX, *trine.host_flags(), *MPI_FLAGS, *WARNINGS, "-Wno-sign-conversion"]
        (folder / "common.hpp").write_text('#include "options.hpp"\n')
        run(*compiler, "-x", "c++-header", "common.hpp", "-o", "common.hpp.gch", cwd=folder)
        for sample in samples:
            with self.subTest(sample.stem):
                libraries = trine.pkg_config("--libs", "trine-mpi" if "mpi" in sample.stem else "trine")
                run(*compiler, "-include", "common.hpp", sample, *libraries, "-o", "sample", cwd=folder)
                run(folder / "sample", *options.get(sample.stem, []), env=trine.env, cwd=folder)


main()
