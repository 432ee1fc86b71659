"""Ranges: parsing the notation, listing a range's holdings, and drawing from them."""

from .reading import Range, RangeLike

__all__ = ["Range", "RangeLike"]
