import pytest

from studeval.cli import main


@pytest.fixture
def run(capsys):
    """Runs a command in this process, and gives its standard output."""

    def run(*arguments, status=0):
        allowed = (0, 1) if status is None else (status,)
        assert main([str(argument) for argument in arguments]) in allowed
        out, run.errors = capsys.readouterr()
        return out

    return run
