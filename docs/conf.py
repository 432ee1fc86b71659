"""Sphinx's settings, for `make docs`."""

import ast
import inspect
import re
from textwrap import dedent

import studeval
from studeval.games import DEFAULT_GAME

project, release = "studeval", studeval.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = f"studeval {release}"
html_show_copyright = False
myst_heading_anchors = 3
smartquotes = False
default_role = "code"
maximum_signature_line_length = 90

autodoc_default_options = {"members": True, "inherited-members": "tuple, int, BaseException"}
autodoc_member_order = "bysource"
# Sphinx reads overloads by itself, and would expand these.
autodoc_type_aliases = {name: name for name in ("CardsLike", "FixedCards", "NDArray")}

# studeval makes the objects of every other class, so their constructors are not shown.
CALLED_BY_USERS = {
    *("BatchBot", "BettingTable", "Encoding", "Hand", "HandBatch", "LiveHand", "Matchup"),
    *("Range", "Rules", "Table", "Writer"),
}


def definition(member):
    """Parses a definition. Its types are read from there, since Python expands their aliases."""
    return ast.parse(dedent(inspect.getsource(member))).body[0]


def signature_as_written(app, what, name, member, options, signature, returns):
    if inspect.isclass(member):
        if member.__name__ not in CALLED_BY_USERS:
            return ("", None) if signature else None
        member = member.__init__
    if not hasattr(member, "__code__") or member.__code__.co_filename == "<string>":
        return None  # it is data, is written in C, or is made by `dataclass`
    function = definition(member)
    arguments = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(function.args))
    arguments = arguments.replace("DEFAULT_GAME", repr(DEFAULT_GAME)).replace("parallel.", "")
    has_result = function.returns and what != "class"
    return f"({arguments})", ast.unparse(function.returns).strip("'") if has_result else None


def add_types_of_fields(app, what, name, member, options, lines):
    """Adds the types to a class's docstring, in lines such as "- `seat`, `chips`: meaning"."""
    if what != "class":
        return
    ours = (base for base in member.__mro__ if base.__module__.startswith("studeval"))
    fields = [line for base in ours for line in definition(base).body]
    types = {f.target.id: ast.unparse(f.annotation) for f in fields if type(f) is ast.AnnAssign}

    def typed(field):
        return f"{field[0]} (`{types[field[1]]}`)" if field[1] in types else field[0]

    for at, line in enumerate(lines):
        names, colon, meaning = line.partition(": ")
        if names.startswith("- `"):
            lines[at] = re.sub(r"`(\w+)`", typed, names) + colon + meaning


def is_field(app, what, name, member, skip, options):
    """A named tuple's fields are in its own docstring already."""
    return skip or type(member).__name__ == "_tuplegetter" or None


def setup(app):
    app.connect("autodoc-process-signature", signature_as_written)
    app.connect("autodoc-process-docstring", add_types_of_fields)
    app.connect("autodoc-skip-member", is_field)
