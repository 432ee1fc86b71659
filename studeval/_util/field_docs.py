"""Lets `help` describe a named tuple's fields."""

from typing import TypeVar

Kind = TypeVar("Kind", bound=type)


def with_field_docs(kind: Kind) -> Kind:
    """A class decorator that copies each "- `name`: meaning" docstring line to that field."""
    for line in (kind.__doc__ or "").splitlines():
        name, _, meaning = line.strip().removeprefix("- `").partition("`: ")
        if meaning:
            getattr(kind, name).__doc__ = meaning
    return kind
