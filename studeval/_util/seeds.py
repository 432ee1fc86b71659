"""Converts each accepted kind of seed to bytes, and those bytes to a 64-bit number."""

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
    """Converts a seed to bytes. If the seed is a random generator, this advances it."""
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
    """Hashes a key to 64 bits, from which the key cannot be recovered."""
    return int.from_bytes(shake_128(b"number " + key).digest(8), "little")
