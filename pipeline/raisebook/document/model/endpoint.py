"""The service that the environment names, what its errors mean, and keeping its secrets out of our text."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from raisebook.errors import RaisebookError

if TYPE_CHECKING:
    from openai import AsyncOpenAI

OPENAI_URL = "https://api.openai.com/v1"
LONGEST_QUOTE = 300


class Endpoint:
    def __init__(self) -> None:
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        self._url = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or OPENAI_URL
        try:
            parts = urlsplit(self._url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or parts.query or not self._url.isprintable():
            raise RaisebookError("OPENAI_BASE_URL must be a URL such as http://127.0.0.1:8080/v1")
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        secrets = (self._key, parts.password or "", unquote(parts.password or ""))
        # A stand-in for a local server, such as "none", is no secret, and may be a word of an answer.
        self._secrets = [word for word in secrets if len(word) >= (16 if word.isalpha() else 6)]

    def client(self) -> AsyncOpenAI:
        if self._url == OPENAI_URL and not self._key:
            raise RaisebookError(
                "a model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server. MODEL=none asks none"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise RaisebookError("OPENAI_API_KEY holds characters that no key has. Set it again")
        from openai import AsyncOpenAI

        # The SDK's own retries would repeat paid requests outside the cap, and retry a spent quota.
        return AsyncOpenAI(api_key=self._key or "none", base_url=self._url, max_retries=0)

    def redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        return text

    def quoted(self, body: object) -> str:
        """A server's own words, safe to print."""
        said = self.redacted(str(body.get("message", body) if isinstance(body, dict) else body or ""))
        words = "".join(
            letter if letter.isprintable() else " " for letter in said[: LONGEST_QUOTE * 4]
        ).split()
        return " ".join(words)[:LONGEST_QUOTE].rstrip(".")

    def trouble(self, status: int, body: object) -> str:
        return f"HTTP {status} ({said})" if (said := self.quoted(body)) else f"HTTP {status}"

    def fatal(self, status: int, body: object, model: str) -> RaisebookError | None:
        """The error to stop with, if no other request could fare better."""
        details = body if isinstance(body, dict) else {}
        kinds = (details.get("type"), details.get("code"))
        if "insufficient_quota" in kinds or status == 402:
            cause, remedy = "the quota is spent", "Add credit and run again"
        elif status in (401, 403):
            cause, remedy = "access was refused", "Check OPENAI_API_KEY"
        elif status == 404 or "model_not_found" in kinds or details.get("param") == "model":
            cause, remedy = f"the model {model} or its route is unknown", "Check MODEL and OPENAI_BASE_URL"
        else:
            return None
        return RaisebookError(f"{cause} at {self.name}: {self.trouble(status, body)}. {remedy}")
