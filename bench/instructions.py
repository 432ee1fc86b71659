"""Fails if a hot path's work has changed: python bench/instructions.py [--record]

Work is instructions as callgrind counts them, so a busy machine makes no difference. The compiler
and the interpreter do, so instructions.json keeps counts for each toolchain. On any other, the
commit that last recorded them is built and counted here.
"""

import json
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import files, version
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
BASELINES = ROOT / "bench" / "instructions.json"
TOLERANCE = 0.15


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options).strip()


def toolchain():
    compiler = output("cc", "--version").splitlines()[0]
    python = f"CPython {platform.python_version()} {platform.python_build()[1]}"
    libraries = (f"{name} {version(name)}" for name in ("numpy", "numba"))
    return ", ".join([platform.machine(), compiler, python, *libraries])


def without_unwind_tables(folder):
    """Copies of NumPy's BLAS to load in its place. On Arm its tables crash valgrind 3.19."""
    for file in sorted(files("numpy")):
        if file.match("numpy.libs/*.so*"):
            copy = folder / file.name
            copy.write_bytes(file.read_binary().replace(b".eh_frame\0", b".not_read\0"))
            yield str(copy)


def count(tree):
    """Each hot path's instructions, in a checkout that has been built in place."""
    steady = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "NUMBA_CPU_NAME": "generic"}
    with TemporaryDirectory() as scratch:
        meter = Path(scratch, "meter.so")
        output("cc", "-shared", "-fPIC", tree / "bench" / "meter.c", "-o", meter)
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no"]
        script = [sys.executable, tree / "bench" / "hot_paths.py", meter]
        paths = {"PYTHONPATH": tree, "LD_PRELOAD": " ".join(without_unwind_tables(Path(scratch)))}
        output(*callgrind, *script, cwd=scratch, env=os.environ | steady | paths)
        dumps = [file.read_text() for file in Path(scratch).glob("callgrind.out.*.*")]
    found = (re.search(r"Client Request: (.*?)\n.*summary: (\d+)", text, re.S) for text in dumps)
    return dict(sorted((dump[1], int(dump[2])) for dump in found))


def count_last_recorded():
    commit = output("git", "log", "-1", "--format=%H", "--", BASELINES, cwd=ROOT)
    print(f"No counts are kept for {toolchain()}: counting commit {commit[:7]}.")
    with TemporaryDirectory() as scratch:
        output("git", "clone", "--quiet", "--no-checkout", ROOT, scratch)
        output("git", "checkout", "--quiet", commit, cwd=scratch)
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
        output(*install, Path(scratch, "built"), scratch)
        Path(scratch, "bench").rename(Path(scratch, "built", "bench"))
        return count(Path(scratch, "built"))


def main():
    counts = count(ROOT)
    if sys.argv[1:] == ["--record"]:  # other toolchains' counts were of other code
        BASELINES.write_text(json.dumps({toolchain(): counts}, indent=2) + "\n")
        return None
    baseline = json.loads(BASELINES.read_text()).get(toolchain()) or count_last_recorded()
    changed = sorted(counts.keys() ^ baseline.keys())
    for name in sorted(counts.keys() & baseline.keys()):
        change = counts[name] / baseline[name] - 1
        print(f"{name:<32}{counts[name]:>14,}{change:>+9.1%}")
        # A gain is recorded too, or it could later be lost unnoticed.
        changed += [name] if abs(change) > TOLERANCE else []
    if changed:
        return f"The work of {'; '.join(changed)} has changed. If that is meant, use --record."
    return None


if __name__ == "__main__":
    sys.exit(main())
