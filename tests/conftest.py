"""Skips the tests that need a package which some platforms have no wheel for."""

import pytest

OPTIONAL = {"llvmlite", "numba", "pandas", "pettingzoo", "pyspiel"}


def skip_if_optional(error):
    if isinstance(error, ModuleNotFoundError) and error.name in OPTIONAL:
        pytest.skip(f"needs {error.name}", allow_module_level=True)


class Module(pytest.Module):
    def collect(self):
        try:
            return super().collect()
        except self.CollectError as error:
            skip_if_optional(error.__cause__)
            raise


def pytest_pycollect_makemodule(module_path, parent):
    return Module.from_parent(parent, path=module_path)
