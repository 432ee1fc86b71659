"""Runs each page's examples in an empty folder, as a reader would."""

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(request):
    if request.node.path.suffix == ".md":
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
