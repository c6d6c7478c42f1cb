"""Extracted facts on disk, by blob hash and by the code that made them."""

import os
import zlib
from importlib.metadata import version
from pathlib import Path

from raisebook.fingerprint import code_fingerprint


class FactCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "extract" / f"{code_fingerprint()}-{version('tree-sitter-python')}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> bytes | None:
        try:
            return zlib.decompress((self.folder / key).read_bytes())
        except (FileNotFoundError, zlib.error):  # zlib's checksum catches a damaged entry.
            return None

    def put(self, key: str, packed: bytes) -> None:
        partial = self.folder / f"{key}.{os.getpid()}"
        partial.write_bytes(zlib.compress(packed, level=0))  # Level 0 only adds the checksum.
        partial.replace(self.folder / key)
