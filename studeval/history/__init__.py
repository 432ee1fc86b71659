"""Hand histories: reads PHH, PokerStars and ACR files, and writes PHH."""

from .formats.phh.writer import write_phh
from .reader import Reader, read
from .record import Entry, Record

__all__ = ["Entry", "Reader", "Record", "read", "write_phh"]
