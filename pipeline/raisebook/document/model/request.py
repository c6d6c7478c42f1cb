"""One request: its body, the room for its reply, and the most that it can cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from raisebook.document.model.answer import RESPONSE_FORMAT

if TYPE_CHECKING:
    from raisebook.document.model.answer_cache import Question
    from raisebook.document.settings import ModelSettings

SPARE_ANSWERS = 2  # Room for a model's reasoning, in answers.
FRAMING_TOKENS = 200  # More than any chat template adds.

_SCHEMA = msgspec.json.encode(RESPONSE_FORMAT["json_schema"]).decode()


@dataclass(frozen=True, slots=True)
class Request:
    questions: list[Question]
    system: str
    evidence: str
    settings: ModelSettings

    @property
    def body(self) -> dict[str, Any]:
        return {
            "model": self.settings.model,
            "messages": [
                {"role": "system", "content": self.system},
                {"role": "user", "content": self.evidence},
            ],
            "response_format": RESPONSE_FORMAT,
            "max_completion_tokens": self.room,
        }

    @property
    def prompt(self) -> str:
        """All that is billed as input."""
        return "\n".join((_SCHEMA, self.system, self.evidence))

    @property
    def room(self) -> int:
        """The most tokens that the reply may have, reasoning included."""
        return self.settings.reply_tokens * (len(self.questions) + SPARE_ANSWERS)

    @property
    def ceiling(self) -> int:
        """The most that it can cost with any tokenizer: no token is shorter than a byte."""
        return len(self.prompt.encode()) + FRAMING_TOKENS + self.room
