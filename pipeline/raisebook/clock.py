"""Instants as datasets write them: UTC, to the millisecond."""

import os
import time
from datetime import UTC, datetime

from raisebook.errors import RaisebookError


def instant(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    fixed = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return instant(int(fixed) if fixed else time.time())
    except (ValueError, OverflowError, OSError):
        raise RaisebookError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {fixed!r}") from None
