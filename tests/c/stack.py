"""Checks the manual's limits on the stack that a C call uses. Run by `make check-c`.

gcc reports each function's frame and what it calls, so the deepest chain of calls gives a bound
for every input. Usage: stack.py path/to/studeval.c COMPILER...
"""

import re
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "embedding.md"
LIMITS = re.compile(
    r"`(\w+)` uses at most (\d+) KB of stack, and any other call at most (\d+) KB. "
    r"In an unoptimised build, a call uses at most (\d+) KB"
)
DECLARATION = re.compile(r"^(?!static)\w.* \*?(studeval_\w+)\(", re.M)
FRAME = re.compile(r'^node: { title: "([^"]+)" .*\\n(\d+) bytes \((?:static|dynamic,bounded)', re.M)
CALL = re.compile(r'^edge: { sourcename: "([^"]+)" targetname: "([^"]+)"', re.M)
# The C library's own functions, whose frames are small. Any other unknown frame is an error.
NOT_OURS = re.compile(r"(__)?mem(set|cpy|move|cmp)(_chk)?|__stack_chk_fail")


def stack_by_call(source, compiler, level):
    """Returns the most bytes of stack that each function of the header can use."""
    built = source.with_name("stack.o")
    command = [compiler, "-std=c11", level, "-fcallgraph-info=su", "-c", source, "-o", built]
    subprocess.check_call(command)
    graph = built.with_suffix(".ci").read_text()
    frames, calls = dict(FRAME.findall(graph)), CALL.findall(graph)

    @cache
    def deepest(function):
        if NOT_OURS.fullmatch(function):
            return 0
        callees = [deepest(callee) for caller, callee in calls if caller == function]
        return int(frames[function]) + max(callees, default=0)

    declared = DECLARATION.findall(source.with_suffix(".h").read_text())
    return {function: deepest(function) for function in declared}


if __name__ == "__main__":
    exception, *limits = LIMITS.search(" ".join(MANUAL.read_text().split())).groups()
    for_the_exception, optimised, unoptimised = map(int, limits)
    for compiler, level in product(sys.argv[2:], ["-O0", "-O2", "-O3"]):
        used = stack_by_call(Path(sys.argv[1]), compiler, level)
        largest = sorted(used, key=used.get, reverse=True)[:3]
        print(compiler, level, ", ".join(f"{name} {used[name] / 1024:.1f} KB" for name in largest))
        for name in used:
            limit = for_the_exception if name == exception else optimised
            if used[name] > 1024 * (unoptimised if level == "-O0" else limit):
                sys.exit(f"{name} needs more stack than {MANUAL.name} says")
