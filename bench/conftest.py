"""Collects the measurements, prints their ratios, and adds those to pytest-benchmark's JSON."""

import pytest

from targets import TARGETS
from workloads import build_loops

MEASURED = {"one": 1}


def pytest_addoption(parser):
    parser.addoption("--short", action="store_true", help="fewer rounds and smaller long runs")


@pytest.fixture(scope="session")
def short(request):
    return request.config.getoption("--short")


@pytest.fixture
def measure(benchmark, request, short):
    """Times `work`, which does so many `units` of the job, under the name of the test.

    Any `setup` is not timed, and `work` is given what it returns.
    """

    def measure(work, units=1, rounds=10, setup=None):
        rounds = max(rounds // 3, 1) if short else rounds
        result = benchmark.pedantic(work, setup=setup and (lambda: ((setup(),), {})), rounds=rounds)
        name = request.node.name.removeprefix("test_")
        MEASURED[name] = benchmark.extra_info["seconds_per_unit"] = benchmark.stats["min"] / units
        return result

    return measure


@pytest.fixture
def record():
    """Keeps a time that was worked out from a measurement, under a name of its own."""

    def record(name, seconds):
        MEASURED[name] = seconds

    return record


@pytest.fixture(scope="session")
def agree():
    """Holds both sides of a ratio to one answer: whichever comes later must give the earlier's."""
    answers = {}

    def agree(question, answer, within=None):
        first = answers.setdefault(question, answer)
        assert answer == (first if within is None else pytest.approx(first, abs=within))

    return agree


@pytest.fixture(scope="session")
def loops(tmp_path_factory):
    return build_loops(tmp_path_factory.mktemp("c"))


def ratios():
    return {
        target: MEASURED[target.numerator] / MEASURED[target.denominator]
        for target in TARGETS
        if {target.numerator, target.denominator} <= MEASURED.keys()
    }


def pytest_benchmark_update_json(output_json):
    output_json["ratios"] = {target.work: ratio for target, ratio in ratios().items()}


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios")
    for target, ratio in ratios().items():
        verdict = "" if target.is_met(ratio) else "missed"
        terminalreporter.line(f"{target.work:<52}{ratio:10.4g}   {target!s:<8}{verdict}".rstrip())
