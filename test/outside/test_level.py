"""The level sample from its command line, and the proof that CPU modes never touch the GPU."""

import math
import random
import re
import unittest
from array import array

from toolbox import BUILD, REQUIRE_GPU, attempt, fields, main, needs, needs_cuda, new_folder, run

LEVEL = BUILD / "samples/level"
CPU_MODES = ["single-cpu", "parallel-cpu"]
SUMMARY = ["values", "nan", "mean", "lowest", "highest"]
GPU_FILES = re.compile(r"libcuda\.|/dev/nvidia")


def file_of(content):
    path = new_folder() / "input.f32"
    path.write_bytes(bytes(content))
    return path


def measurements(count):
    source = random.Random(7)
    values = [source.gauss(0, 1) * 10 ** source.uniform(-12, 6) for _ in range(count)]
    return array("f", [math.nan if source.random() < 0.03 else value for value in values])


VALUES = measurements(300_001)
INPUT = file_of(VALUES)


def summarise(*options):
    output = new_folder() / "levels.f32"
    results = fields(run(LEVEL, *options, "--out", output, INPUT))
    return results, output.read_bytes()


class Results(unittest.TestCase):
    def check_same_as_one_core(self, *options):
        expected, expected_levels = summarise("--mode", "single-cpu")
        results, levels = summarise(*options)
        self.assertEqual([results[name] for name in SUMMARY], [expected[name] for name in SUMMARY])
        self.assertTrue(levels == expected_levels)
        return results

    def test_against_double_arithmetic(self):
        results, written = summarise("--mode", "Single_CPU")
        self.assertEqual(list(results), SUMMARY + ["mode", "time", "bytes_to_device"])
        self.assertEqual(results["mode"], "single-cpu")

        levels = [math.log10(math.sqrt(abs(value))) for value in VALUES]
        known = [level for level in levels if not math.isnan(level)]
        expected = len(levels), len(levels) - len(known), math.fsum(known) / len(known), min(known), max(known)
        for name, value in zip(SUMMARY, expected):
            self.assertAlmostEqual(float(results[name]), value, delta=1e-6, msg=name)
        self.assertEqual(len(written), 4 * len(levels))
        for got, level in zip(array("f", written), levels):
            self.assertAlmostEqual(got, 0 if math.isnan(level) else level, delta=1.1e-6)

    def test_any_thread_count(self):
        for threads in 1, 2, 7:
            results = self.check_same_as_one_core("--mode", "parallel-cpu", "--threads", threads)
            self.assertEqual(results["bytes_to_device"], "0")

    def test_gpu(self):
        if attempt(LEVEL, "--mode", "parallel-gpu", INPUT).returncode == 69 and not REQUIRE_GPU:
            self.skipTest("no GPU")
        results = self.check_same_as_one_core("--mode", "parallel-gpu")
        self.assertGreaterEqual(int(results["bytes_to_device"]), 4 * len(VALUES))

    def test_special_values(self):
        for values, summary in [
            ([math.nan] * 3, ["3", "3", "nan", "nan", "nan"]),
            ([0, 100], ["2", "0", "-inf", "-inf", "1.00000000"]),
            ([0, math.inf], ["2", "0", "nan", "-inf", "inf"]),
        ]:
            results = fields(run(LEVEL, "--mode", "single-cpu", file_of(array("f", values))))
            self.assertEqual([results[name] for name in SUMMARY], summary)

    def test_bad_input(self):
        folder = new_folder()
        for arguments, message in [
            ([folder / "absent"], "absent: No such file"),
            ([folder], "Is a directory"),
            ([file_of(b"")], "is empty"),
            ([file_of(b"123456")], "is truncated"),
            ([], "one input file"),
            (["--out", folder / "absent/out", INPUT], "cannot write"),
            (["--mode", "quantum", INPUT], "parallel-gpu"),
            (["--threads", "0", INPUT], "positive whole number"),
            (["--threads", "2x", INPUT], "positive whole number"),
            (["--colour", "red", INPUT], "unknown option --colour"),
            ([INPUT, "--mode"], "--mode needs a value"),
        ]:
            result = attempt(LEVEL, *arguments, env={"TRINE_MODE": "single-cpu"})
            self.assertGreater(result.returncode, 0, message)
            self.assertIn(message, result.stdout)
            self.assertNotIn("mean:", result.stdout)


@needs("strace")
class SystemCalls(unittest.TestCase):
    def trace(self, calls, *options):
        log = new_folder() / "trace"
        result = attempt("strace", "-f", "-e", f"trace={calls}", "-o", log, LEVEL, *options, INPUT)
        return result.returncode, log.read_text()

    @needs_cuda
    def test_cpu_modes_never_open_the_driver(self):
        for mode in CPU_MODES:
            status, opened = self.trace("%file", "--mode", mode)
            self.assertEqual(status, 0)
            self.assertIn(INPUT.name, opened)
            self.assertNotRegex(opened, GPU_FILES)

    @needs_cuda
    def test_the_trace_would_show_it(self):
        self.assertRegex(self.trace("%file", "--mode", "parallel-gpu")[1], GPU_FILES)

    def test_threads_created(self):
        for mode, threads, most in ("single-cpu", 2, 0), ("parallel-cpu", 1, 0), ("parallel-cpu", 2, 1):
            status, calls = self.trace("%process", "--mode", mode, "--threads", threads)
            self.assertEqual(status, 0)
            self.assertLessEqual(len(re.findall(r"clone3?\b.* = \d+", calls)), most)


main()
