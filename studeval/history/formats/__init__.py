"""The formats that can be read. To add one, write a module here and list it in `FORMATS`."""

from . import acr, pokerstars
from .phh import reader as phh
from .text import Format

FORMATS: tuple[Format, ...] = (
    phh.FORMAT,
    pokerstars.FORMAT,
    acr.FORMAT,
)
