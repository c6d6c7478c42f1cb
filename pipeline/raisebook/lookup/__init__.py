"""Pasted text to ranked records."""

from raisebook.lookup.catalogue import Catalogue
from raisebook.lookup.paste import MAX_BYTES, decode

__all__ = ["MAX_BYTES", "Catalogue", "decode"]
