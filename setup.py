"""Generates the tables and the cffi binding, and compiles them. The rest is in pyproject.toml."""

import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).parent))  # a build front end leaves it off the path

from csrc.generate import library
from csrc.python import binding

# One wheel serves every CPython from 3.11, except the free-threaded ones, which have no stable ABI.
IS_ABI3 = not sysconfig.get_config_var("Py_GIL_DISABLED")


class BuildExt(build_ext):
    def run(self) -> None:
        self.library = library.files()
        super().run()
        package = Path(self.get_ext_fullpath("studeval._core")).parent
        library.write(self.library, package / "include")

    def build_extensions(self) -> None:
        generated = Path(self.build_temp, "generated")
        library.write(self.library, generated)
        binding.write(generated / "core.c")
        core.sources = [*library.PRIVATE, str(generated / "studeval.c"), str(generated / "core.c")]
        # -O3 is named because CFLAGS in the environment would drop Python's own.
        gnu = ["-std=c11", "-O3", "-g0", "-fvisibility=hidden"]
        for extension in self.extensions:
            is_msvc = self.compiler.compiler_type == "msvc"
            extension.extra_compile_args = ["/std:c11", "/O2"] if is_msvc else gnu
        super().build_extensions()


def extension_of(name: str, sources: list[str]) -> Extension:
    return Extension(
        name,
        sources,
        include_dirs=["csrc"],
        depends=sorted(path.as_posix() for path in Path("csrc").rglob("*.h")),
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if IS_ABI3 else [("Py_GIL_DISABLED", "1")],
        py_limited_api=IS_ABI3,
    )


core = extension_of("studeval._core", library.PRIVATE)
fast = extension_of("studeval._fast", sorted(map(Path.as_posix, Path("csrc/python").glob("*.c"))))

setup(
    ext_modules=[core, fast],
    cmdclass={"build_ext": BuildExt},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if IS_ABI3 else {},
)
