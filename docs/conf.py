"""Sphinx's settings, for `make docs`."""

import studeval

project, release = "studeval", studeval.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = f"studeval {release}"
html_show_copyright = False
myst_heading_anchors = 3
smartquotes = False
default_role = "code"

autodoc_default_options = {"members": True, "inherited-members": "tuple, int, BaseException"}
autodoc_member_order = "bysource"
autodoc_typehints = "none"


def is_field(app, what, name, member, skip, options):
    """A named tuple's fields are in its own docstring already."""
    return skip or type(member).__name__ == "_tuplegetter" or None


def setup(app):
    app.connect("autodoc-skip-member", is_field)
