"""Which model to ask, and within what limits. The key and the endpoint stay in the environment."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_MODEL = "gpt-6-luna"
LARGEST_GROUP = 12


@dataclass(frozen=True)
class ModelSettings:
    model: str | None = None  # None asks no model. Stored answers are used either way.
    max_tokens: int = 25_000_000
    concurrency: int = 16  # The most in flight; a rate limit lowers it.
    group: int = 8  # Records in one request.
    reply_tokens: int = 1000  # Room for one record's answer.
    effort: str | None = None  # None leaves the amount of reasoning to the model.
    timeout: float = 300.0
    limit: int | None = None
    only: tuple[str, ...] = ()
    batch: bool = False
    rewrite: bool = True  # Also ask about records that have another model's or a pack's text.
    requests: Path | None = None  # With either file, nothing is sent.
    replies: Path | None = None
