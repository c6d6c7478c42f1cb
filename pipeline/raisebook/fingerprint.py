"""The hash that every cache keeps, so that nothing made by other code is reused."""

import hashlib
import sys
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def code_fingerprint() -> str:
    """Covers every module, as a list of those that matter to one cache would go out of date."""
    digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
