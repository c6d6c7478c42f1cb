"""One request: its body, the room for its reply, and the most that it can cost."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from raisebook.document.model.answer import RESPONSE_FORMAT, UNBOUNDED_RESPONSE_FORMAT
from raisebook.document.model.answer_cache import Question
from raisebook.document.model.tokens import estimated_tokens
from raisebook.document.settings import ModelSettings

SPARE_ANSWERS = 2  # Room for a model's reasoning, in answers.
FRAMING_TOKENS = 200  # More than any chat template adds.

_SCHEMA = msgspec.json.encode(RESPONSE_FORMAT["json_schema"]).decode()


@dataclass(frozen=True, slots=True)
class ServerTraits:
    """What is known about one server and its model. The defaults give a plain request."""

    extras: frozenset[str] = frozenset()  # Added to a plain request: "max_tokens", "prompt_cache".
    refused: frozenset[str] = frozenset()  # Optional parts that the server rejected.
    context: int | None = None  # Tokens for the prompt and the reply together.
    longest_reply: int | None = None
    token_ratio: float = 1.1  # The model's tokens for each one that we estimate.
    reasoning_tokens: int = 0
    overrun: int = 0  # Set aside for a server that bills more than the limit that it was given.


@dataclass(frozen=True)
class Request:
    questions: list[Question]
    system: str
    evidence: str
    settings: ModelSettings
    traits: ServerTraits = ServerTraits()

    @property
    def body(self) -> dict[str, Any]:
        parts = self.optional_parts
        system: dict[str, Any] = {"role": "system", "content": self.system}
        body: dict[str, Any] = {
            "model": self.settings.model,
            "messages": [system, {"role": "user", "content": self.evidence}],
            "response_format": RESPONSE_FORMAT if "maxItems" in parts else UNBOUNDED_RESPONSE_FORMAT,
            **dict.fromkeys(self._limit_names, self.room),
        }
        if self.settings.effort:
            body["reasoning_effort"] = self.settings.effort
        if "prompt_cache" in parts:
            # By default OpenAI caches up to the end of the evidence, at a surcharge, and never reads it back.
            explicit = {"mode": "explicit"}
            system["content"] = [{"type": "text", "text": self.system, "prompt_cache_breakpoint": explicit}]
            body["prompt_cache_options"] = explicit
        return body

    @property
    def optional_parts(self) -> list[str]:
        """What it holds and can do without. One of the two names for the reply's limit must stay."""
        limits = self._limit_names
        return [
            *self._accepted("maxItems", *self.traits.extras & {"prompt_cache"}),
            *(limits if limits[1:] else []),
        ]

    @property
    def prompt(self) -> str:
        """All that is billed as input."""
        return "\n".join((_SCHEMA, self.system, self.evidence))

    @cached_property
    def room(self) -> int:
        """The most tokens that the reply may have, reasoning included."""
        traits, each = self.traits, self.settings.reply_tokens
        room = each * len(self.questions) + max(each * SPARE_ANSWERS, traits.reasoning_tokens)
        if traits.context:
            prompt = estimated_tokens(self.system + self.evidence) * traits.token_ratio
            room = min(room, traits.context - round(prompt) - FRAMING_TOKENS)
        return min(room, traits.longest_reply or room)

    @property
    def fits(self) -> bool:
        """Whether the server's limits leave room for the answers. One that cannot be split may have half."""
        count = len(self.questions)
        return self.room >= self.settings.reply_tokens * (count if count > 1 else 0.5)

    @property
    def ceiling(self) -> int:
        """The most that it can cost with any tokenizer: no token is shorter than a byte."""
        return len(self.prompt.encode()) + FRAMING_TOKENS + self.room + self.traits.overrun

    @property
    def _limit_names(self) -> list[str]:
        return self._accepted(*self.traits.extras & {"max_tokens"}, "max_completion_tokens")

    def _accepted(self, *parts: str) -> list[str]:
        return [part for part in parts if part not in self.traits.refused]
