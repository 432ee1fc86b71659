"""Lets `help` describe a named tuple's fields."""

from typing import TypeVar

Kind = TypeVar("Kind", bound=type)


def with_field_docs(kind: Kind) -> Kind:
    """Gives each field its line of the class's docstring, which reads "- `name`: meaning"."""
    for line in (kind.__doc__ or "").splitlines():
        name, _, meaning = line.strip().removeprefix("- `").partition("`: ")
        if meaning:
            getattr(kind, name).__doc__ = meaning
    return kind
