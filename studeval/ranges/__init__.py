"""Ranges: parsing the notation, and listing a range's holdings."""

from .reading import Range, RangeLike

__all__ = ["Range", "RangeLike"]
