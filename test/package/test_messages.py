"""The first error of a call that does not fit names the argument, under each compiler."""

import re
import unittest

from toolbox import CXX, NVCC, PROGRAMS, attempt, installed, main, needs, needs_cuda, new_folder, precompiled, run, slow

DECLARATIONS, CALLS = (PROGRAMS / "mistakes.inc").read_text().split("// clang-format off\n")
MISTAKES = {
    name: (words.split("; "), call)
    for words, call, name in re.findall(r"^// (.*)\n(void (\w+)\(.*)", CALLS, re.MULTILINE)
}

# One for each way of reporting. The long suite gives clang and nvcc the rest.
SAMPLE = ["one_of_twenty", "generic_lambda", "for_each"]

# Where nvcc refuses TRINE_LAMBDA, and the way round that the tutorial gives.
ENCLOSED = """
#include <trine/trine.hpp>
struct Twice {{ TRINE_HD float operator()(float x) const {{ return 2 * x; }} }};
class Solver {{
  float step(trine::Mode mode, std::span<float> x) {{ return trine::sum(mode, {routine}, x); }}
}};
float generic(trine::Mode mode, std::span<float> x) {{
  return [&](auto data) {{ return trine::sum(mode, {routine}, data); }}(x);
}}
"""


def source(text):
    path = new_folder() / "user.cpp"
    path.write_text(text)
    return path


def nvcc_front_ends():
    return [NVCC, *installed().nvcc_flags(), "-cuda", "--fdevice-syntax-only", "-o", new_folder() / "user.ii"]


class FirstError(unittest.TestCase):
    def check(self, command, names):
        for name in names:
            words, call = MISTAKES[name]
            with self.subTest(name):
                output = attempt(*command, source(DECLARATIONS + call + "\n")).stdout
                errors = re.findall(r"\berror\b.*", output)
                self.assertTrue(errors, "it compiled")
                # Compilers differ in their spaces. A number must stand alone.
                words = [word.replace(" ", "") for word in words]
                parts = [rf"(?<!\d){word}(?!\d)" if word.isdigit() else re.escape(word) for word in words]
                self.assertRegex(errors[0].replace(" ", ""), "(?i)" + ".*".join(parts))

    def test_host_compiler(self):
        self.assertGreater(len(MISTAKES), 20)
        self.check([CXX, *precompiled(CXX), "-fsyntax-only"], MISTAKES)

    @needs("clang++")
    def test_clang(self):
        self.check(["clang++", *installed().host_flags(), "-fsyntax-only"], SAMPLE)

    @needs("clang++")
    @slow
    def test_all_with_clang(self):
        self.check(["clang++", *precompiled("clang++"), "-fsyntax-only"], MISTAKES)

    @needs_cuda
    def test_nvcc(self):
        self.check(nvcc_front_ends(), SAMPLE)

    @needs_cuda
    @slow
    def test_all_with_nvcc(self):
        self.check(nvcc_front_ends(), MISTAKES)


class OtherFunctions(unittest.TestCase):
    def test_one_with_the_name_of_a_verb_is_still_chosen(self):
        text = """
            #include <algorithm>
            using namespace trine;
            using std::copy, std::max;
            float sum(std::span<const float> x);
            template <class T> void fill(const Array<T>& x, double value);
            float call(std::vector<float>& x, Array<float>& a) {
              fill(a, 1);
              copy(x.begin(), x.begin() + 1, x.begin() + 1);
              return max(sum(x), 1.0F);
            }
        """
        run(CXX, *precompiled(CXX), "-fsyntax-only", source(text))


@needs_cuda
class EnclosedLambdas(unittest.TestCase):
    def test_nvcc_refuses_them(self):
        text = ENCLOSED.format(routine="TRINE_LAMBDA((float v) { return 2 * v; })")
        output = attempt(*nvcc_front_ends(), source(text)).stdout
        self.assertIn("cannot have private or protected access", output)
        self.assertIn("cannot be defined inside a generic lambda", output)

    def test_a_function_object_works_there(self):
        run(*nvcc_front_ends(), source(ENCLOSED.format(routine="Twice{}")))


main()
