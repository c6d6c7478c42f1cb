"""The service that the environment names, what its errors mean, and keeping its secrets out of our text."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, urlsplit

from raisebook.errors import RaisebookError

if TYPE_CHECKING:
    from openai import AsyncOpenAI

    from raisebook.document.model.server_error import ServerError

OPENAI_URL = "https://api.openai.com/v1"
LONGEST_QUOTE = 300

_HAS_CACHE_BREAKPOINTS = re.compile(r"gpt-(5\.[6-9]|[6-9])")


class Endpoint:
    def __init__(self) -> None:
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        url = os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not url.isprintable():
            raise RaisebookError("OPENAI_BASE_URL must be a URL such as http://127.0.0.1:8080/v1")
        # Azure's portal shows the whole URL of a request: .../chat/completions?api-version=2024-10-21
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self._url, self._query = f"{parts.scheme}://{parts.netloc}{path}", dict(parse_qsl(parts.query))
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        secrets = [self._key, parts.password or "", unquote(parts.password or "")]
        secrets += [value for name, value in self._query.items() if name != "api-version"]
        # A dummy key for a local server, such as "none", is no secret, and may be a word of an answer.
        self._secrets = [word for word in secrets if len(word) >= (16 if word.isalpha() else 6)]

    def extras(self, model: str, *, batch: bool) -> frozenset[str]:
        """What to add to a plain request."""
        if self._url == OPENAI_URL:
            return frozenset(["prompt_cache"] if _HAS_CACHE_BREAKPOINTS.match(model) else [])
        # Ollama silently ignores the limit's newer name. A server that rejects the older one says so,
        # and it is dropped; in a batch that would take a day.
        return frozenset([] if batch else ["max_tokens"])

    def client(self) -> AsyncOpenAI:
        if self._url == OPENAI_URL and not self._key:
            raise RaisebookError(
                "a model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server. MODEL=none asks none"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise RaisebookError("OPENAI_API_KEY holds characters that no key has. Set it again")
        from openai import AsyncOpenAI

        return AsyncOpenAI(
            api_key=self._key or "none",
            base_url=self._url,
            default_query=self._query,
            # Azure's versioned routes take a key only in this header.
            default_headers={"api-key": self._key} if self._key and "api-version" in self._query else None,
            max_retries=0,  # The SDK's retries would repeat paid requests outside the cap.
        )

    def redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        return text

    def quoted(self, text: object) -> str:
        """A server's own words, safe to print."""
        said = self.redacted(str(text or ""))
        words = "".join(
            letter if letter.isprintable() else " " for letter in said[: LONGEST_QUOTE * 4]
        ).split()
        return " ".join(words)[:LONGEST_QUOTE].rstrip(".")

    def describe(self, error: ServerError) -> str:
        said = self.quoted(error.message)
        return f"HTTP {error.status} ({said})" if said else f"HTTP {error.status}"

    def fatal(self, error: ServerError, model: str) -> RaisebookError | None:
        """The error to stop with, if no other request could fare better."""
        status, details, said = error.status, error.details, str(error.details)
        kinds = (details.get("type"), details.get("code"))
        if "insufficient_quota" in kinds or (status == 402 and not error.rate_limited):
            cause, remedy = "the quota is spent", "Add credit and run again"
        elif status == 403 and "flagged_input" in said:
            return None  # OpenRouter's moderation refused this one prompt.
        elif status in (401, 403) or (status == 400 and "API key" in said):  # Gemini's is a 400.
            cause, remedy = "access was refused", "Check OPENAI_API_KEY"
        elif status == 404 or "model_not_found" in kinds or details.get("param") == "model":
            cause, remedy = f"the model {model} or its route is unknown", "Check MODEL and OPENAI_BASE_URL"
        elif status == 400 and ("reasoning_effort" in said or "not support thinking" in said):
            cause, remedy = f"{model} does not take this effort", "Change --effort, or leave it out"
        else:
            return None
        return RaisebookError(f"{cause} at {self.name}: {self.describe(error)}. {remedy}")
