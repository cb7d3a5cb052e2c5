"""Compiles vectorised.cpp to assembly, and fails for each loop that is scalar.

usage: test_vectorised.py TARGET COMPILER_ID COMPILER_VERSION COMPILER FLAG...
"""

import re
import subprocess
import sys
from pathlib import Path

TARGET, COMPILER, VERSION, *COMMAND = sys.argv[1:]
SOURCE = Path(__file__).resolve().parents[2]
REGISTER = {"avx2": "ymm", "avx512": "zmm"}[TARGET]
MATH_LOOP = re.compile(r"(Bare|Conditional)<math_test::(\w+)_routine>, (float|double)")
VERB_LOOP = re.compile(r"::(Level|Triad|Stencil|Difference|Scaled)>")
SCALAR_ARITHMETIC = re.compile(r"\tv(add|sub|mul|div|sqrt|round|rndscale|fn?m(add|sub)\d+)s[sd]\t")


def is_vectorised(code):
    """Whether one stretch without a branch has the mark in vectors, and no arithmetic in scalars.

    A stretch with the mark in 16 scalars is a whole strip, unrolled. Then only the ends are vectors.
    """
    stretches = re.split(r"^\.L\w+:|^\tj\w+\t", code, flags=re.M)
    mark = re.compile(rf"\tvsqrtp[sd]\t.*%{REGISTER}")
    if any(len(re.findall(r"\tvsqrts[sd]\t", own)) >= 16 for own in stretches):
        return False
    return any(mark.search(own) and not SCALAR_ARITHMETIC.search(own) for own in stretches)


def is_known_to_be_scalar(name):
    """g++ 12 and 13 vectorise no call under a condition."""
    old = COMPILER == "gcc" and VERSION.startswith(("12.", "13."))
    return old and re.match(r"Conditional (sin|cos|sincos|tan) ", name)


def output(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def main():
    if not re.match(r"x86_64-.*linux", output(*COMMAND, "-dumpmachine")):
        print("skipped: this test reads assembly for Linux on x86-64")
        sys.exit(77)
    flags = ["-std=c++20", "-O2", f"-DRUN=run_{TARGET}", "-I", SOURCE / "include", "-I", SOURCE / "test"]
    text = output(*COMMAND, *flags, "-S", SOURCE / "test/compilers/vectorised.cpp", "-o", "-")
    text = output("c++filt", "--no-recurse-limit", text=text)
    loops = {}
    for symbol, code in re.findall(rf"^(\w.*::run_{TARGET}<.*?):(?: .*)?\n((?:.*\n)*?)\t\.cfi_endproc", text, re.M):
        found = MATH_LOOP.search(symbol) or VERB_LOOP.search(symbol)
        if found:
            loops[" ".join(found.groups())] = is_vectorised(code)
    assert {"Level", "Triad", "Stencil", "Difference", "Scaled", "Conditional tgamma double"} <= set(loops)

    scalar = sorted(name for name, vectorised in loops.items() if not vectorised)
    failed = [name for name in scalar if not is_known_to_be_scalar(name)]
    for name in scalar:
        print(f"{'failed' if name in failed else 'skipped'}: {name} is scalar")
    print(f"{len(loops) - len(scalar)} passed, {len(failed)} failed, {len(scalar) - len(failed)} skipped")
    sys.exit(1 if failed else 0)


main()
