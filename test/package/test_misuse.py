"""Mistakes that must stop the compiler, with a message that says what to do."""

import re
import unittest

from toolbox import CXX, NVCC, attempt, installed, main, needs, needs_cuda, new_folder, precompiled, run

CALL = """
#include <trine/trine.hpp>
#include <vector>
struct Routine {{ {operator} }};
void call(trine::Mode mode, std::vector<float>& x, std::vector<float>& y) {{ {call}; }}
"""
BLOCK_CALL = """
struct {name} {{ {members} }};
void call(trine::Mode mode, {name} routine, std::vector<float>& x) {{
  trine::for_each_block(mode, routine, trine::inout(x));
}}
"""
UNARY = "TRINE_HD float operator()(float x) const { return x; }"
WRITER = "TRINE_HD void operator()(float& x) const { x = 1; }"
MISFIT = "Trine: the routine cannot be called with"
BY_VALUE = "Trine: the routine must take out(x) and inout(x) as T&"


def source(text):
    path = new_folder() / "user.cpp"
    path.write_text(text)
    return path


class CompileTestCase(unittest.TestCase):
    def errors(self, *command):
        result = attempt(*command)
        self.assertNotEqual(result.returncode, 0, "it compiled")
        return re.findall(r"\berror\b.*: .*", result.stdout)


class Flags(CompileTestCase):
    def preprocess(self, compiler, *flags):
        user = source("#include <trine/trine.hpp>\n")
        include = installed().prefix / "include"
        return [compiler, "-std=c++20", "-I", include, *flags, "-E", user, "-o", user.with_suffix(".ii")]

    def check_refused(self, cause, compiler, *flags):
        message = self.errors(*self.preprocess(compiler, *flags))[0]
        self.assertIn(cause, message)
        self.assertIn("TRINE_ALLOW_DIFFERENT_BITS", message)
        run(*self.preprocess(compiler, *flags, "-DTRINE_ALLOW_DIFFERENT_BITS"))

    def test_missing_flags(self):
        self.check_refused("lacks the flags", CXX)

    def test_fast_math(self):
        for flag in "-ffast-math", "-Ofast", "-ffinite-math-only":
            self.check_refused("-ffast-math", CXX, *installed().host_flags(), flag)

    @needs("clang++")
    def test_fast_math_with_clang(self):
        self.check_refused("-ffast-math", "clang++", *installed().host_flags(), "-ffast-math")

    @needs_cuda
    def test_missing_flags_with_nvcc(self):
        self.check_refused("lacks the flags", NVCC, "-x", "cu", "-arch=sm_75", "--extended-lambda")


class Routines(CompileTestCase):
    def check_one_message(self, operator, call, message=MISFIT):
        user = source(CALL.format(operator=operator, call=call))
        errors = self.errors(CXX, *precompiled(CXX), "-fsyntax-only", user)
        self.assertEqual(len(errors), 1, errors)
        self.assertIn(message, errors[0])

    def nvcc_errors(self, operator, call):
        user = source(CALL.format(operator=operator, call=call))
        return self.errors(NVCC, *installed().nvcc_flags(), "-c", user, "-o", user.with_suffix(".o"))

    def test_too_many_arguments(self):
        self.check_one_message(UNARY, "trine::for_each(mode, Routine{}, x, y)")

    def test_too_few_arguments(self):
        binary = "TRINE_HD float operator()(float a, float b) const { return a + b; }"
        self.check_one_message(binary, "trine::transform(mode, Routine{}, x, trine::out(y))")

    def test_wrong_type_in_a_reduction(self):
        self.check_one_message(UNARY, "trine::sum(mode, Routine{}, x, trine::whole(y))")

    def test_writing_an_input(self):
        self.check_one_message(WRITER, "trine::for_each(mode, Routine{}, x)")

    def test_output_by_value(self):
        self.check_one_message(UNARY, "trine::for_each(mode, Routine{}, trine::inout(x))", BY_VALUE)
        function = "TRINE_HD static void set(float a, int b) { b = int(a); }"
        call = "trine::for_each(mode, trine::fn<Routine::set>, x, trine::out(y))"
        self.check_one_message(function, call, BY_VALUE)

    def test_output_with_an_overload_that_reads(self):
        reader = "TRINE_HD float operator()(const float& x) const { return x; }"
        call = "trine::for_each(mode, Routine{}, trine::inout(x)); trine::sum(mode, Routine{}, y)"
        user = source(CALL.format(operator=WRITER + reader, call=call))
        run(CXX, *precompiled(CXX), "-fsyntax-only", user)

    def test_bundle_that_does_not_match(self):
        for members, message in ("float a, b;", "must be a T&"), ("float a, &b, c;", "every member"):
            self.check_one_message(members, "trine::bundle<Routine>(x, trine::inout(y))", message)

    @needs_cuda
    def test_output_by_value_with_nvcc(self):
        call = "trine::for_each(mode, TRINE_LAMBDA((float a) { a += 1; }), trine::inout(x))"
        self.assertIn("argument_gives_an_output_but_routine_takes_a_copy", self.nvcc_errors("", call)[0])

    @needs_cuda
    def test_routine_without_trine_hd(self):
        for call in "transform(mode, Routine{}, x, trine::out(y))", "sum(mode, Routine{}, x)":
            errors = self.nvcc_errors(UNARY.removeprefix("TRINE_HD"), "trine::" + call)
            self.assertIn("calling a __host__ function", errors[0])


class Lanes(CompileTestCase):
    def test_each_mistake_gives_one_message(self):
        plain = "x, trine::out(y)"
        mistakes = {
            "on which if, while and ?: cannot branch": ("F x", "if (x < 0) x = 0; return x;", plain),
            "Write trine::cast<To>(x)": ("F x", "return float(x);", plain),
            "must be a template that takes lanes": ("float x", "return x;", plain),
            "For rows, pass indices(n)": ("F r", "return r[0];", "trine::rows(trine::shaped(x, 1, 1)), trine::out(y)"),
            "a Random has one stream": ("F i", "return trine::Random(1, i).uniform();", "trine::indices(1), trine::out(y)"),
        }
        text = "#include <trine/trine.hpp>\n#include <vector>\nstd::vector<float> x, y;\n"
        for number, (parameter, body, arguments) in enumerate(mistakes.values()):
            text += f"struct R{number} {{ template <class F = int> auto operator()({parameter}) const {{ {body} }} }};\n"
            text += f"void f{number}(trine::Mode m) {{ trine::transform(m, trine::in_lanes(R{number}{{}}), {arguments}); }}\n"
        errors = self.errors(CXX, *precompiled(CXX), "-fsyntax-only", source(text))
        self.assertEqual(len(errors), len(mistakes), errors)
        for message in mistakes:
            self.assertIn(message, "\n".join(errors))


class StartValues(unittest.TestCase):
    def test_only_those_that_narrow_warn(self):
        narrowing = [
            "reduce(mode, Max{}, 0, wide)",
            "reduce(mode, Max{}, 0u, ints)",
            "reduce(mode, Max{}, 0.0f, ints)",
            "exclusive_scan(mode, Plus{}, 0, wide, out(wide))",
            "reduce_by_key(mode, Plus{}, 0, ints, wide).keys.size()",
            "reduce_rows(mode, Plus{}, 0, rows(wide, ints), out(wide))",
            "reduce_axis(mode, Plus{}, 0, 0, shaped(wide, 1, 1), out(wide))",
        ]
        sound = [
            "reduce(mode, Max{}, 0, ints)",
            "reduce(mode, Plus{}, 0.0f, ints)",
            "reduce(mode, LogicalOr{}, false, ints)",
        ]
        head = [
            "#include <trine/trine.hpp>",
            "using namespace trine;",
            "void call(Mode mode, std::vector<int>& ints, std::vector<std::int64_t>& wide) {",
        ]
        user = source("\n".join(head + [call + ";" for call in narrowing + sound] + ["}"]))
        # CMake makes the headers the system's, which hides any warning from inside them.
        system = ["-isystem", installed().prefix / "include"]
        output = run(CXX, *installed().host_flags(), *system, "-fsyntax-only", user)
        lines = re.findall(r"user.cpp:(\d+):\d+: warning: .*start value narrows the data", output)
        self.assertEqual({int(line) - len(head) - 1 for line in lines}, set(range(len(narrowing))))


class Blocks(CompileTestCase):
    def test_each_mistake_gives_one_message(self):
        block = "static constexpr trine::Shape block"
        operator = "TRINE_HD void operator()(auto&, auto...) const {}"
        mistakes = {
            block: operator,
            "from 1 to 1,024 threads": block + "{2048};" + operator,
            "as many axes as the block": block + "{4, 4};" + operator,
            "Shared must be trivially copyable":
                block + "{32}; struct Shared { std::vector<int> items; };" + operator,
        }
        # One compiler run serves all, each mistake having a routine of its own.
        text = "#include <trine/trine.hpp>\n#include <vector>\n"
        for number, members in enumerate(mistakes.values()):
            text += BLOCK_CALL.format(name=f"Routine{number}", members=members)
        errors = self.errors(CXX, *precompiled(CXX), "-fsyntax-only", source(text))
        self.assertEqual(len(errors), len(mistakes), errors)
        for message in mistakes:
            self.assertIn(message, "\n".join(errors))


main()
