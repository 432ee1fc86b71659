"""What a seed may be, and the randomness that comes of it."""

from __future__ import annotations

import operator
import os
from hashlib import shake_128
from random import Random
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

if TYPE_CHECKING:
    from numpy.random import Generator

Seed: TypeAlias = "SupportsIndex | Random | Generator | None"


def seed_key(seed: Seed) -> bytes:
    """The bytes that a seed stands for. A generator moves on."""
    if type(seed) is int:
        return b"%x" % seed
    if seed is None:
        return os.urandom(32)
    if isinstance(seed, Random):
        return b"%x" % seed.getrandbits(256)
    if hasattr(seed, "bit_generator"):
        return seed.bytes(32)  # type: ignore[union-attr]
    try:
        return b"%x" % operator.index(seed)
    except TypeError:
        kinds = "an int, a random.Random, a NumPy Generator or None"
        raise TypeError(f"seed must be {kinds}, not {seed!r}") from None


def seed_number(key: bytes) -> int:
    """Sixty-four random bits, from which the key cannot be worked out."""
    return int.from_bytes(shake_128(b"number " + key).digest(8), "little")
