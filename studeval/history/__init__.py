"""Hand histories: reads PHH, PokerStars and ACR files, and writes PHH."""

from .facts import Entry
from .reader import Reader, read
from .record import Record
from .writing import Writer, write_phh

__all__ = ["Entry", "Reader", "Record", "Writer", "read", "write_phh"]
