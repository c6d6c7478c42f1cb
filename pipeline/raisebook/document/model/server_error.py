"""A server's error in one shape, however the provider wraps it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from pydantic_core import from_json


@dataclass(frozen=True, slots=True)
class ServerError:
    status: int
    details: dict[str, Any]
    retry_after: float | None = None  # Seconds.

    @classmethod
    def read(cls, status: int, body: object, headers: Mapping[str, str] | None = None) -> ServerError:
        if isinstance(body, bytes):
            try:
                body = from_json(body)
            except ValueError:
                body = body.decode(errors="replace")
        if isinstance(body, list) and body:  # Gemini
            body = body[0]
        if isinstance(body, dict):
            body = body.get("error") or body
        details: dict[str, Any] = body if isinstance(body, dict) else {"message": body or ""}
        if status == 200 and details.get("code") in range(400, 600):
            status = int(details["code"])  # OpenRouter sends 200 before the model has started.
        return cls(status, details, _retry_after((headers or {}).get("retry-after", "")))

    @property
    def message(self) -> str:
        return str(self.details.get("message", self.details or ""))

    @property
    def rate_limited(self) -> bool:
        """OpenRouter's 402 with `Retry-After` means that too much is in flight, not that credit is spent."""
        return self.status == 429 or (self.status == 402 and self.retry_after is not None)

    @property
    def transient(self) -> bool:
        return self.status in (408, 409) or self.status >= 500


def _retry_after(header: str) -> float | None:
    try:
        return max(0.0, float(header))
    except ValueError:
        date = parsedate_tz(header)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
