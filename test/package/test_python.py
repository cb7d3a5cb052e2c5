"""The Python sample builds as a wheel, and passes its own tests."""

import re
import sys
import unittest

from toolbox import NVCC, SOURCE, installed, main, needs, new_folder, run, slow

SAMPLE = SOURCE / "samples/python"


@needs("cmake")
class PythonSample(unittest.TestCase):
    def check(self, env):
        folder = new_folder()
        # PyTorch and CuPy are used if the system has them.
        run(sys.executable, "-m", "venv", "--system-site-packages", folder)
        python = folder / "bin/python"
        run(python, "-m", "pip", "install", "numpy", SAMPLE, env={**env, **({"CUDACXX": NVCC} if NVCC else {})})
        # Isolated, so that the sample's folder does not hide the wheel.
        output = run(python, "-I", SAMPLE / "test_trine_level.py", "-v", env=env)
        print(output)
        page = (SOURCE / "docs/python.md").read_text()
        code, shown = re.search(r"```python\n(.*?)```\s*```output\n(.*?)```", page, re.DOTALL).groups()
        self.assertEqual(run(python, "-I", "-c", code, env=env), shown)
        self.assertGreaterEqual(len(re.findall(r"\.\.\. ok$", output, re.MULTILINE)), 4)

    def test_with_an_installed_trine(self):
        self.check({**installed().env, "CMAKE_PREFIX_PATH": str(installed().prefix)})

    @slow
    def test_from_the_checkout(self):
        self.check({})


main()
