"""A user's Meson project builds with Trine as a subproject from a git URL."""

import shutil

from toolbox import NVCC, PROGRAMS, AppTestCase, main, needs, needs_cuda, new_folder, repository, run, slow

WRAP = """\
[wrap-git]
url = {url}
revision = head

[provide]
dependency_names = trine, trine-cuda
"""


@needs("git")
class Subproject(AppTestCase):
    def build(self, cuda):
        project = shutil.copytree(PROGRAMS, new_folder() / "app")
        (project / "subprojects").mkdir()
        (project / "subprojects/trine.wrap").write_text(WRAP.format(url=repository().as_uri()))
        options = ["--force-fallback-for=trine", f"-Dtrine:cuda={cuda}", "-Dtrine:mpi=disabled"]
        run("meson", "setup", "build", *options, cwd=project, env={"CUDACXX": NVCC})
        run("ninja", "-C", project / "build")
        return project / "build"

    @slow
    def test_without_cuda(self):
        self.check_app(self.build("disabled") / "app")

    @needs_cuda
    @slow
    def test_with_cuda(self):
        build = self.build("enabled")
        self.check_app(build / "app")
        self.check_app(build / "app_cuda", nvcc=True)


main()
