"""Builds and checks Trine with the oldest and the newest of each supported tool, from conda-forge.

The tools are installed under $TRINE_TOOLCHAINS, or else ~/.cache/trine/toolchains.
"""

import argparse
import hashlib
import json
import os
import platform
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
BUILDS = SOURCE / "build-toolchains"
STORE = Path(os.environ.get("TRINE_TOOLCHAINS") or Path.home() / ".cache/trine/toolchains").resolve()

SYSROOT = "sysroot_linux-64=2.28"
NVCC = "cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-cudart-dev cuda-cudart-static cuda-cccl cuda-nvvm-impl"
# Each is a folder of the store.
PACKAGES = {
    "gcc-12.1": f"gxx_impl_linux-64=12.1 {SYSROOT}",
    "gcc-16": f"gxx_impl_linux-64=16 {SYSROOT}",
    "clang-14": f"clangxx=14 gxx_impl_linux-64=12 {SYSROOT}",
    "clang-20": f"clangxx=20 {SYSROOT}",
    "cuda-12.6": f"{NVCC} cuda-version=12.6",
    "cuda-13.2": f"{NVCC} cuda-version=13.2",
    "old-libraries": "fmt=9.0 tbb-devel=2021.5",
    "new-libraries": "fmt=12 tbb-devel=2022",
    "cmake": "cmake=4",
    "mpich": "mpich",
    "openmpi": "openmpi",
}
UNAVAILABLE_STATUS = 69


@dataclass(frozen=True)
class Toolchain:
    """The PACKAGES that take the place of the machine's own."""

    compiler: str = ""
    libraries: str = ""
    cuda: str = ""
    mpi: str = ""


TOOLCHAINS = {
    "gcc-12": Toolchain(compiler="gcc-12.1", libraries="old-libraries"),
    "gcc-16": Toolchain(compiler="gcc-16", libraries="new-libraries"),
    "clang-14": Toolchain(compiler="clang-14", libraries="old-libraries"),
    "clang-20": Toolchain(compiler="clang-20", libraries="new-libraries"),
    "cuda-12.6": Toolchain(cuda="cuda-12.6", mpi="mpich"),
    "cuda-13.2": Toolchain(cuda="cuda-13.2", mpi="openmpi"),
}


def install(name: str) -> Path:
    prefix = STORE / name
    if not any(prefix.glob("conda-meta/*.json")):
        if not shutil.which("micromamba"):
            sys.exit(f"micromamba is not on the path. It is needed to install {name} from conda-forge.")
        print(f"Installing {name} in {prefix}", flush=True)
        create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix", str(prefix)]
        subprocess.run([*create, *PACKAGES[name].split()], check=True)
    return prefix


def host_compiler(name: str) -> Path:
    """A script that runs conda's compiler on the machine's C library, so that it sees doctest and MPFR."""
    prefix = install(name)
    compiler = prefix / "bin" / ("clang++" if name.startswith("clang") else "x86_64-conda-linux-gnu-g++")
    script = prefix / "c++"
    if not script.exists():
        system = "--sysroot=/ -B/usr/lib/x86_64-linux-gnu -idirafter /usr/include/x86_64-linux-gnu"
        if name.startswith("clang"):  # It would link the machine's libstdc++, which is too old for conda's TBB.
            system += f" --start-no-unused-arguments -L{shlex.quote(str(prefix / 'lib'))} --end-no-unused-arguments"
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(compiler))} {system} "$@"\n')
        script.chmod(0o755)
    return script


def environment(toolchain: Toolchain) -> dict[str, str]:
    variables = dict(os.environ)

    def put_first(variable: str, folder: Path) -> None:
        variables[variable] = os.pathsep.join(filter(None, [str(folder), variables.get(variable)]))

    if toolchain.compiler:
        variables["CXX"] = str(host_compiler(toolchain.compiler))
    if toolchain.cuda:
        put_first("PATH", install(toolchain.cuda) / "bin")
    if toolchain.mpi:
        put_first("PKG_CONFIG_PATH", install(toolchain.mpi) / "lib/pkgconfig")
    if toolchain.libraries:
        put_first("PKG_CONFIG_PATH", install(toolchain.libraries) / "lib/pkgconfig")
        put_first("LD_LIBRARY_PATH", install(toolchain.libraries) / "lib")
    return variables


def outcome(name: str, passed: bool) -> str:
    """A line in the format of Meson's test log."""
    print(f"{name}: {'OK' if passed else 'FAIL'}", flush=True)
    return json.dumps({"name": name, "result": "OK" if passed else "FAIL"})


def build_and_test(name: str, quick: bool) -> list[str]:
    """Returns the lines of the test log."""
    toolchain, build = TOOLCHAINS[name], BUILDS / name
    variables = environment(toolchain)
    print(f"\nChecking {name} in {build}", flush=True)
    setup = ["meson", "setup", str(build), str(SOURCE), "-Dwerror=true", f"-Doptimization={0 if quick else 2}"]
    setup += [f"-D{option}={'enabled' if getattr(toolchain, option) else 'disabled'}" for option in ("cuda", "mpi")]
    setup += [f"-Dgenerated_routines={36 if quick else 1008}"]
    setup += [f"-Drunnable_tests_only={str(quick and not toolchain.cuda).lower()}"]
    setup += [f"-Dunity={'on' if quick else 'off'}", "-Dunity_size=20"]
    setup += ["--reconfigure"] if (build / "build.ninja").exists() else []
    configured = subprocess.run(setup, env=variables, capture_output=True, text=True, check=False)
    if configured.returncode != 0:
        print(configured.stdout, configured.stderr)
        return [outcome(f"{name} configures", False)]

    suites = ["compilers"] + ([] if quick else ["toolchain"]) + (["mpi"] if toolchain.mpi else [])
    test = ["meson", "test", "-C", str(build), "--print-errorlogs", *(f"--suite={suite}" for suite in suites)]
    log = build / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    subprocess.run(test + (["--no-suite=long"] if quick else []), env=variables, check=False)
    return log.read_text().splitlines() if log.exists() else [outcome(f"{name} builds", False)]


def link_with_machine_library(name: str) -> str:
    """An installed library is seldom built by the compiler that builds the user's program."""
    build = BUILDS / "machine"
    program = build / f"by-{name}"
    setup = ["meson", "setup", str(build), str(SOURCE), "-Doptimization=0", "-Dunity=on", "-Dunity_size=20"]
    setup += ["-Dtests=false", "-Dsamples=false", "-Dcuda=disabled", "-Dmpi=disabled"]
    link = [str(host_compiler(TOOLCHAINS[name].compiler)), "-std=c++20", "-DTRINE_ALLOW_DIFFERENT_BITS"]
    link += [f"-I{SOURCE / 'include'}", str(SOURCE / "test/package/programs/other_compiler.cpp")]
    link += [str(build / "src/libtrine.a"), "-ltbb", "-lfmt", "-pthread", "-o", str(program)]
    steps = [] if (build / "build.ninja").exists() else [setup]
    steps += [["ninja", "-C", str(build)], link, [str(program)]]
    passed = all(subprocess.run(step, stdout=subprocess.DEVNULL, check=False).returncode == 0 for step in steps)
    return outcome(f"{name} links with the library that the machine's compiler built", passed)


def configure_with_newest_cmake() -> str:
    """From 3.25.2 on, CMake learns of C++20 for CUDA in another way. The parent enables CUDA after Trine."""
    variables = os.environ | {"PATH": os.environ["PATH"] + os.pathsep + "/usr/local/cuda/bin"}
    with tempfile.TemporaryDirectory() as build:
        command = [str(install("cmake") / "bin/cmake"), "-GNinja", "-S", str(SOURCE / "test/package/programs")]
        command += ["-B", build, f"-DTRINE_FOLDER={SOURCE}"]
        status = subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, check=False).returncode
    return outcome("CMake 4 configures a project with Trine as a subdirectory", status == 0)


def level_digests(level: Path, data: Path, variables: dict[str, str]) -> Iterator[str]:
    """Of the summary and the file that `level` makes, in each mode and vector target that can run."""
    targets = [("single-cpu", target) for target in ("baseline", "avx2", "avx512")]
    for mode, target in [*targets, ("parallel-cpu", ""), ("parallel-gpu", "")]:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "levels"
            command = [str(level), "--mode", mode, "--out", str(output), str(data)]
            forced = variables | {"TRINE_CPU_TARGET": target}
            run = subprocess.run(command, env=forced, capture_output=True, check=False)
            if run.returncode == 0:
                yield hashlib.sha256(run.stdout.split(b"mode:")[0] + output.read_bytes()).hexdigest()[:16]
            elif run.returncode != UNAVAILABLE_STATUS or mode != "parallel-gpu":
                yield f"failed: {run.stderr.decode().strip()}"


def compare_levels(names: list[str], reference: Path | None, data: Path) -> str:
    programs = {name: (BUILDS / name / "samples/level", environment(TOOLCHAINS[name])) for name in names}
    if reference:
        programs["reference"] = (reference.resolve(), dict(os.environ))
    seen: set[str] = set()
    for name, (level, variables) in programs.items():
        digests = list(level_digests(level, data, variables)) if level.exists() else ["failed: not built"]
        print(f"  {name:10} {', '.join(sorted(set(digests)))} in {len(digests)} runs")
        seen.update(digests)
    return outcome(f"level gives the same bytes for {data.name}", len(seen) == 1 and "failed" not in seen.pop())


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev toolchains", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(TOOLCHAINS)}; all by default")
    parser.add_argument("--quick", action="store_true", help="do not optimise the library, and skip the long checks")
    parser.add_argument("--data", type=Path, action="append", default=[], help="another float32 file for level")
    parser.add_argument("--reference", type=Path, help="another build of level, which must give the same bytes")
    options = parser.parse_args()
    names = options.names or list(TOOLCHAINS)
    if unknown := [name for name in names if name not in TOOLCHAINS]:
        parser.error(f"unknown toolchain {unknown[0]}; choose from {', '.join(TOOLCHAINS)}")
    if missing := [path for path in options.data if not path.is_file()]:
        parser.error(f"{missing[0]} is not a file")
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("These toolchains are for Linux on x86-64.")

    BUILDS.mkdir(exist_ok=True)
    log = BUILDS / "testlog.json"
    log.unlink(missing_ok=True)
    lines = [line for name in names for line in build_and_test(name, options.quick)]
    if not options.quick:
        lines += [link_with_machine_library(name) for name in names if TOOLCHAINS[name].compiler]
    lines.append(configure_with_newest_cmake())
    any_bits = BUILDS / "random.f32"
    any_bits.write_bytes(random.Random(1).randbytes(400_004))
    lines += [compare_levels(names, options.reference, data) for data in [any_bits, *options.data]]

    log.write_text("\n".join(lines) + "\n")
    subprocess.run([sys.executable, SOURCE / "test/support/count_cases.py", log], check=True)
    sys.exit(any(json.loads(line)["result"] not in ("OK", "SKIP") for line in lines))


if __name__ == "__main__":
    main()
