"""Writes small user routines, picked by a seed, as C++ files for harness.hpp.

usage: routines.py COUNT FILE...

Routine number N is the same whatever the count and the files. Each stays inside the same-bits
promise: no cast is out of range, no sign is taken from a NaN, and no choice has a constant -0, which
docs/same-bits.md lists as an expression that compilers change.
"""

import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

REALS = ["float", "double"]
CONSTANTS = ["0.0", "-0.0", "1.0", "1.0", "-1.0", "0.5", "2.0", "0.6", "0.8", "0.1", "3.0"]
CHEAP_FUNCTIONS = ["abs", "sqrt", "floor", "ceil", "trunc", "rint", "round"]
COSTLY_FUNCTIONS = ["exp", "log", "log2", "log1p", "expm1", "sin", "cos", "tanh", "atan", "cbrt"]

# An expression of the given type, over these values.
Formula = Callable[[str, Sequence[str]], str]


class Writer:
    """The random choices of one routine."""

    def __init__(self, number: int) -> None:
        # Only random() gives the same stream in every version of Python.
        self.draw = random.Random(number).random
        self.real = self.pick(REALS)
        # With NaNs and infinities, nearly every long sum would be a NaN.
        self.tame = False

    def below(self, count: int) -> int:
        return int(self.draw() * count)

    def pick(self, choices: Sequence[str]) -> str:
        return choices[self.below(len(choices))]

    def chance(self, share: float) -> bool:
        return self.draw() < share

    def shuffled(self, count: int) -> list[int]:
        return sorted(range(count), key=lambda _: self.draw())

    def condition(self, a: str, b: str) -> str:
        order = f"{a} {self.pick(['<', '<=', '>', '>=', '==', '!='])} {b}"
        return self.pick([order, order, order, f"m::isnan({a})", f"!({a} < {b})", f"{a} == 0"])

    def operation(self, a: str, b: str, c: str) -> str:
        """One step on three operands. @ stands for their type, and # for a sign that may vary."""
        whole = self.pick(["int", "int", "std::int64_t", "short"])
        forms = [
            (6, f"({a} {self.pick('+-*')} {b})"),
            (4, f"({a} * {b} # {c} * @({self.pick(CONSTANTS[5:])}))"),
            (2, f"({a} # {b} * {c})"),
            (1, f"({a} / (m::abs({b}) + 1))" if self.tame else f"({a} / {b})"),
            (2, self.pick([f"(-{a})", f"(0 - {a})", f"(-({a} - {b}))", f"(-({a} * {b}))"])),
            (4, f"({self.condition(a, b)} ? {self.pick([f'{a} : {b}', f'{c} : {a}'])})".replace("-0.0", "0.25")),
            (2, f"({self.pick(['', '-', '-'])}m::fma({a}, {b}, {self.pick(['', '-'])}{c}))"),
            (2, f"m::{self.pick(['min', 'max'])}({a}, {b})"),
            (1, self.pick([f"m::max(@(0), m::min(@(1), {a}))", f"m::min(m::max({a}, @(0)), @(1))",
                           f"m::clamp({a}, @(0), @(1))", f"m::max(m::min({a}, @(0)), @(-1))"])),
            (2, f"(m::abs({a}) < 1000 ? @({whole}({a})) : {b})"),
            (2, f"@({self.pick(REALS)}({a}))"),
            (1, f"m::copysign({a}, m::isnan({b}) ? @(1) : {b})"),
            (2, f"m::{self.pick(CHEAP_FUNCTIONS)}({f'm::abs({a})' if self.tame else a})"),
            (0 if self.tame else 1, f"({self.pick(['', '-'])}m::{self.pick(COSTLY_FUNCTIONS)}({a}))"),
        ]  # fmt: skip
        return self.pick([form for weight, form in forms for _ in range(weight)])

    def formula(self, most_steps: int = 4) -> Formula:
        """Using one formula for neighbouring outputs is what tempts a vectoriser."""
        steps: list[str] = []

        def operand() -> str:
            if self.chance(0.2):
                return f"@({self.pick(CONSTANTS)})"
            if steps and self.chance(0.3):
                return f"t{self.below(len(steps))}"
            return f"${self.below(3)}"

        for number in range(1 + self.below(most_steps)):
            operands = [f"t{number - 1}" if number else "$0"]
            while len(operands) < 3:
                operands = list(dict.fromkeys([*operands, operand()]))
            if self.chance(0.3):
                operands[:2] = operands[1::-1]
            steps.append(self.operation(*operands))
        lines = "".join(f"const @ t{i} = {step}; " for i, step in enumerate(steps))
        lambda_text = f"[&] {{ {lines}return t{len(steps) - 1}; }}()"
        uses = 0

        def write(real: str, values: Sequence[str]) -> str:
            nonlocal uses
            uses += 1
            text = lambda_text.replace("@", real).replace("#", "-+"[(uses + 1) % 2])
            for i in range(3):
                text = text.replace(f"${i}", f"{real}({values[i % len(values)]})")
            return text

        return write

    def outputs(self, types: Sequence[str], values: Sequence[Sequence[str]]) -> list[str]:
        """An expression of each type, over the values at the same place."""
        shared = self.formula(3) if self.chance(0.7) else None
        texts = []
        for kind, own in zip(types, values, strict=True):
            real = kind if kind in REALS else self.real
            text = (shared or self.formula(2))(real, own)
            texts.append(text if kind in REALS else f"m::saturate_cast<{kind}>({text} * 64)")
        return texts

    def members(self, most: int = 8) -> list[str]:
        count = 2 if self.chance(0.4) else 2 + self.below(most - 1)
        if self.chance(0.75):
            return [self.real] * count
        return [self.pick([*REALS, self.real, "int"]) for _ in range(count)]

    def inner_loop(self, count: str, value: str) -> str:
        """Statements that leave in `s` a sum over value.format(i), in a shuffled order."""
        width = 1 + self.below(4)
        shared = self.formula(2) if self.chance(0.5) else None
        body = ""
        for k in self.shuffled(width):
            term = value.format(f"i + {k}")
            if shared:
                term = shared(self.real, [term, "x", value.format(f"i + {(k + 1) % width}")])
            body += f"s {'-' if self.chance(0.1) else '+'}= {self.real}({term}); "
        test = f"i + {width} <= {count}"
        loop = self.pick([
            f"for (int i = 0; {test}; i += {width}) {{ {body}}}",
            f"for (Index i = 0; {test}; i += {width}) {{ {body}}}",
            f"int i = 0; while ({test}) {{ {body}i += {width}; }}",
        ])  # fmt: skip
        return f"{self.real} s = x; {loop}"


def struct(name: str, types: Sequence[str]) -> str:
    members = " ".join(f"{kind} m{i};" for i, kind in enumerate(types))
    layout = "".join(kind[0] for kind in types)
    return f'struct {name} {{ {members} static constexpr auto layout = "{layout}"; }};\n'


def routine(result: str, parameters: str, body: str, captures: str = "") -> str:
    call = f"TRINE_HD {result} operator()({parameters}) const {{ {body} }}"
    return f"struct F {{ {captures} {call} }};\n"


def neighbours(name: str, count: int, shift: int = 1) -> list[list[str]]:
    """For each member: itself, its partner in a pair, and another."""
    return [[f"{name}.m{k % count}" for k in (i, i ^ 1, i + shift)] for i in range(count)]


# Each kind gives the declarations, and the statements that make the call on a Trial `t`.
# There, # stands for the number of an array.


def numbers(w: Writer) -> tuple[str, str]:
    types = [w.real if w.chance(0.8) else w.pick([*REALS, "int"]) for _ in range(3)]
    result = w.real if w.chance(0.85) else w.pick(REALS)
    body = f"return {w.formula(6)(w.real, ['x', 'y', 'z'])};"
    inputs = ", ".join(f"t.array<{kind}>(#)" for kind in types)
    return (
        routine(w.real, f"{types[0]} x, {types[1]} y, {types[2]} z", body),
        f"trine::transform(mode, F{{}}, {inputs}, trine::out(t.array<{result}>(#)));",
    )


def several_outputs(w: Writer) -> tuple[str, str]:
    types = w.members(4)
    values = [[f"p.m{k % 2}" for k in (i, i + 1)] + ["z"] for i in range(len(types))]
    body = " ".join(f"y{i} = {text};" for i, text in enumerate(w.outputs(types, values)))
    parameters = "".join(f", {kind}& y{i}" for i, kind in enumerate(types))
    outputs = "".join(f", trine::out(t.array<{kind}>(#))" for kind in types)
    return (
        struct("S", [w.real] * 2) + routine("void", f"S p, {w.real} z{parameters}", body),
        f"trine::for_each(mode, F{{}}, t.array<S>(#), t.array<{w.real}>(#){outputs});",
    )


def structs(w: Writer) -> tuple[str, str]:
    types = w.members()
    values = neighbours("p", len(types), w.below(len(types)))
    if w.chance(0.5):
        values = [[first, f"q.m{i % 2}", other] for i, (first, other, _) in enumerate(values)]
    result = "S{" + ", ".join(w.outputs(types, values)) + "}"
    if w.chance(0.3):
        return (
            struct("S", types) + routine("void", "S& p, const S& q", f"p = {result};"),
            "trine::for_each(mode, F{}, trine::inout(t.array<S>(#)), t.array<S>(#));",
        )
    return (
        struct("S", types) + routine("S", "S p, S q", f"return {result};"),
        "trine::transform(mode, F{}, t.array<S>(#), t.array<S>(#), trine::out(t.array<S>(#)));",
    )


def rows(w: Writer) -> tuple[str, str]:
    w.tame = True
    real, data = w.real, "trine::rows(t.matrix<{}>(#, " + str(2 + w.below(40)) + "))"
    if w.chance(0.3):
        first, second = w.outputs([real] * 2, [["a", "b", "x"], ["b", "a", "x"]])
        step = f"const {real} a = r[i], b = r[i + 1]; r[i] = {first}; r[i + 1] = {second};"
        body = f"for (Index i = 0; i + 2 <= r.size(); i += 2) {{ {step} }}"
        return (
            routine("void", f"trine::View<{real}> r, {real} x", body),
            f"trine::for_each(mode, F{{}}, trine::inout({data.format(real)}), t.array<{real}>(#));",
        )
    kind = real if w.chance(0.8) else w.pick(REALS)
    body = w.inner_loop("r.size()", "r[{}]") + " return s;"
    return (
        routine(real, f"trine::View<const {kind}> r, {real} x", body),
        f"trine::transform(mode, F{{}}, {data.format(kind)}, t.array<{real}>(#), "
        f"trine::out(t.array<{real}>(#)));",
    )


def tables(w: Writer) -> tuple[str, str]:
    """An inner loop over a table that is an argument, a capture or a local."""
    w.tame = True
    real, size = w.real, 4 + w.below(60)
    ends = f"t.array<{real}>(#), trine::out(t.array<{real}>(#)));"
    where = w.pick(["argument", "capture", "local"])
    body = w.inner_loop("c.size()" if where == "argument" else str(size), "c[{}]") + " return s;"
    if where == "argument":
        return (
            routine(real, f"trine::View<const {real}> c, {real} x", body),
            f"trine::transform(mode, F{{}}, trine::whole(t.array<{real}>(#, {size})), {ends}",
        )
    if where == "capture":
        return (
            routine(real, f"{real} x", body, f"{real} c[{size}];"),
            f"F f; std::memcpy(f.c, t.array<{real}>(#, {size}).data(), sizeof f.c); "
            f"trine::transform(mode, f, {ends}",
        )
    table = f"{real} c[{size}]; for (int k = 0; k < {size}; ++k) c[k] = x / {real}(k + 3); "
    return routine(real, f"{real} x", table + body), f"trine::transform(mode, F{{}}, {ends}"


def windows(w: Writer) -> tuple[str, str]:
    types = w.members(3) if w.chance(0.4) else [w.real]
    values = [[f"u({w.below(5) - 2})" for _ in range(3)] for _ in types]
    result = "S" if len(types) > 1 else w.real
    body = f"return {result}{{{', '.join(w.outputs(types, values))}}};"
    edge = w.pick(["Clamp", "Wrap", "Mirror"])
    return (
        struct("S", types) + routine(result, f"trine::Window<{w.real}> u", body),
        f"trine::transform(mode, F{{}}, trine::around(t.array<{w.real}>(#), 2, trine::Edge::{edge}), "
        f"trine::out(t.array<{result}>(#)));",
    )


def operator(w: Writer) -> tuple[str, str]:
    """A commutative operator, and its type. Associativity cannot matter to a fixed order."""
    w.tame = True
    real = w.real
    if w.chance(0.4):
        value = w.formula(3)(real, ["a + b", "a * b", "m::max(a, b)"])
        return routine(real, f"{real} a, {real} b", f"return {value} / 8 + (a + b) / 2;"), real
    count = 2 if w.chance(0.6) else 2 + w.below(3)
    if count == 2 and w.chance(0.4):
        parts = ["a.m0 * b.m0 - a.m1 * b.m1", "a.m0 * b.m1 + a.m1 * b.m0"]
        parts = [f"{real}(float({part}))" for part in parts] if w.chance(0.4) else parts
    else:
        values = [
            [f"a.m{i} + b.m{i}", f"a.m{k} * b.m{k}", f"a.m{k} + b.m{k}"]
            for i, k in ((i, (i + 1) % count) for i in range(count))
        ]
        parts = w.outputs([real] * count, values)
        if w.chance(0.5):
            parts = [f"{part} / 8 + (a.m{i} + b.m{i}) / 2" for i, part in enumerate(parts)]
    body = f"return S{{{', '.join(parts)}}};"
    return struct("S", [real] * count) + routine("S", "S a, S b", body), "S"


def reductions(w: Writer) -> tuple[str, str]:
    text, kind = operator(w)
    start, result = f"t.array<{kind}>(#, 1)[0]", f"trine::out(t.array<{kind}>(#))"
    if w.chance(0.25):
        data = f"trine::rows(t.matrix<{kind}>(#, {2 + w.below(40)}))"
        return text, f"trine::reduce_rows(mode, F{{}}, {start}, {data}, {result});"
    call = f"trine::reduce(mode, F{{}}, start, t.array<{kind}>(#))"
    return text, f"const {kind} start = {start}; t.array<{kind}>(#, 1)[0] = {call};"


def scans(w: Writer) -> tuple[str, str]:
    text, kind = operator(w)
    ends = f"t.array<{kind}>(#), trine::out(t.array<{kind}>(#)));"
    if w.chance(0.5):
        return text, f"trine::inclusive_scan(mode, F{{}}, {ends}"
    return text, f"trine::exclusive_scan(mode, F{{}}, t.array<{kind}>(#, 1)[0], {ends}"


def blocks(w: Writer) -> tuple[str, str]:
    real = w.real
    first, second = w.outputs([real] * 2, [["a", "b", "a"], ["b", "a", "b"]])
    body = (
        f"block.each([&](int i) {{ const {real} a = x(block.origin(0) + i), "
        f"b = y(block.origin(0) + i); shared.v[2 * i] = {first}; shared.v[2 * i + 1] = {second}; }}); "
        "block.each([&](int i) { x(block.origin(0) + i) = shared.v[2 * i]; "
        "y(block.origin(0) + i) = shared.v[2 * i + 1]; });"
    )
    members = f"static constexpr trine::Shape block{{64}}; struct Shared {{ {real} v[128]; }};"
    data = f"trine::inout(t.array<{real}>(#))"
    return (
        routine("void", "auto& block, Shared& shared, auto x, auto y", body, members),
        f"trine::for_each_block(mode, F{{}}, {data}, {data});",
    )


KINDS = [numbers, structs, rows, numbers, tables, structs, several_outputs, reductions, numbers,
         structs, rows, scans, windows, numbers, structs, tables, numbers, blocks]  # fmt: skip


def source(number: int) -> str:
    writer, kind = Writer(number), KINDS[number % len(KINDS)]
    declarations, call = kind(writer)
    for array in range(call.count("#")):
        call = call.replace("#", str(array), 1)
    inputs = "Inputs::Tame" if writer.tame else "Inputs::Special"
    return (
        f"namespace r{number} {{\n{declarations}"
        f"void call(trine::Mode mode, Trial& t) {{ {call} }}\n"
        f'const bool enrolled = enrol({{{number}, "{kind.__name__}", {inputs}, call}});\n}}\n'
    )


def main() -> None:
    count, files = int(sys.argv[1]), sys.argv[2:]
    for place, name in enumerate(files):
        own = range(place * count // len(files), (place + 1) * count // len(files))
        text = "".join(source(number) for number in own)
        Path(name).write_text(f'#include "compilers/harness.hpp"\nnamespace generated {{\n{text}}}\n')


if __name__ == "__main__":
    main()
