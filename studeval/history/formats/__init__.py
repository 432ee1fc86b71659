"""The formats that are read. Adding one is a file here, and a line in the table."""

from . import acr, pokerstars
from .phh import reader as phh
from .text import Format

FORMATS: tuple[Format, ...] = (
    phh.FORMAT,
    pokerstars.FORMAT,
    acr.FORMAT,
)
