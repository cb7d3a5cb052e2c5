"""The level sample from its command line, and the proof that CPU modes never touch the GPU."""

import bz2
import gzip
import io
import lzma
import math
import pickle
import random
import re
import unittest
import zipfile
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


def in_shell(script, *words):
    """Runs a script in which $0 is level, and $1 and so on are the words."""
    return attempt("bash", "-o", "pipefail", "-c", script, LEVEL, *words, env={"TRINE_MODE": "single-cpu"})


class Files(unittest.TestCase):
    def test_other_formats_are_named(self):
        raw = bytes(VALUES[:100])
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            members.writestr("x.npy", raw)
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (100,), }".ljust(117) + b"\n"
        for content, name in [
            (b"\x93NUMPY\x01\x00\x76\x00" + header + raw, ".npy"),
            (archive.getvalue(), ".npz"),
            (gzip.compress(raw), "gzip"),
            (bz2.compress(raw), "bzip2"),
            (lzma.compress(raw), "xz"),
            (pickle.dumps(list(VALUES[:100])), "pickle"),
            (b"1.5\n2.5\n", "text"),
            (b"1.5,2.25", "text"),
            ("week;µmol\r\n1;316,1\r\n".encode(), "text"),
            ("co2\n316.1\n".encode("utf-16"), "UTF-16"),
        ]:
            result = in_shell('"$0" "$1"', file_of(content))
            self.assertEqual(result.returncode, 1, name)
            self.assertRegex(result.stdout, f"is .*{name}.*, not raw float32")

    def test_floats_that_look_like_a_format(self):
        self.assertEqual(fields(run(LEVEL, "--format", "raw", file_of(b"PAR1PAR1")))["values"], "2")
        self.assertEqual(fields(run(LEVEL, file_of(b"AAAA" * 50)))["values"], "50")

    def test_pipes(self):
        expected, levels = summarise("--mode", "single-cpu")
        output = new_folder() / "levels.f32"
        for source in "-", "/dev/stdin":
            script = f'cat "$1" | "$0" --out /dev/stdout {source} | cat >"$2"'
            results = fields(in_shell(script, INPUT, output).stdout)
            self.assertEqual([results[name] for name in SUMMARY], [expected[name] for name in SUMMARY])
            self.assertTrue(output.read_bytes() == levels)

    def test_a_failed_write_loses_nothing(self):
        path = file_of(VALUES)
        result = in_shell('ulimit -f 100; "$0" --out "$1" "$1"', path)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, "cannot write .*input.f32: File too large")
        self.assertTrue(path.read_bytes() == bytes(VALUES))
        self.assertEqual(list(path.parent.iterdir()), [path])

    def test_replacing_keeps_links_and_permissions(self):
        path = file_of(VALUES)
        path.chmod(0o640)
        link = path.with_name("link")
        link.symlink_to(path)
        run(LEVEL, "--out", link, link)
        self.assertTrue(link.is_symlink())
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertTrue(path.read_bytes() == summarise()[1])

    def test_a_full_disk(self):
        for script in '"$0" "$1" >/dev/full', '"$0" --help >/dev/full', '"$0" --out /dev/full "$1"':
            result = in_shell(script, INPUT)
            self.assertEqual(result.returncode, 1, script)
            self.assertIn("No space left on device", result.stdout)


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
