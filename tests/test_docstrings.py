"""What `help` and type checkers are told of every public name."""

import doctest
import inspect
import pydoc
import re
import shutil
from pathlib import Path

import pytest

import studeval
import studeval.numba
import studeval.sim.openspiel
import studeval.vector.numba
from studeval import history, sim, table
from studeval.table import events
from support import ROOT
from support.histories import FIXTURES

MODULES = (
    studeval,
    table,
    events,
    history,
    sim,
    sim.openspiel,
    studeval.numba,
    studeval.vector.numba,
)
NAMES = {name: getattr(module, name) for module in MODULES for name in module.__all__}
PUBLIC = {
    name: value
    for name, value in NAMES.items()
    if inspect.isroutine(value) or inspect.isclass(value)
}


@pytest.mark.parametrize("name", PUBLIC)
def test_it_and_all_its_members_are_described(name):
    value = PUBLIC[name]
    assert value.__doc__
    assert not value.__doc__.startswith(f"{name}(")  # what a dataclass makes up
    assert "Alias for field" not in pydoc.render_doc(value)
    for kind in inspect.getmro(value) if inspect.isclass(value) else ():
        for member, item in vars(kind).items() if kind.__module__.startswith("studeval") else ():
            if member[0] != "_" and (inspect.isroutine(item) or isinstance(item, property)):
                assert getattr(kind, member).__doc__, member


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in (PUBLIC[name].__doc__ or "")])
def test_its_example_runs(name, tmp_path, monkeypatch):
    shutil.copy(FIXTURES / "cash.txt", tmp_path / "hands.txt")
    monkeypatch.chdir(tmp_path)
    names = {name: getattr(studeval, name) for name in studeval.__all__}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_type_checkers_see_the_names_that_the_package_has():
    stub, names = Path(studeval.__file__).with_suffix(".pyi"), {"__package__": "studeval"}
    exec(stub.read_text(), names)
    public = {name: value for name, value in names.items() if name[0] != "_"}
    assert sorted(public) == studeval.__all__
    del public["get_include"]  # the stub defines its own
    assert all(getattr(studeval, name) is value for name, value in public.items())


def test_the_reference_has_every_public_name():
    page = (ROOT / "docs" / "reference.rst").read_text("utf-8")
    listed = set(re.findall(r"^\.\. \w+:: (?:[\w.]+\.)?(\w+)", page, re.MULTILINE))
    for module in MODULES:  # `automodule` lists a module's functions and classes, but not its data
        if f".. automodule:: {module.__name__}\n" in page:
            listed |= set(module.__all__) & PUBLIC.keys()
    assert NAMES.keys() - listed == set()
