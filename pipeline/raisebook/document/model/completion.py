"""The part of a chat completion that we use. It is the same over HTTP and in a batch's results."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

# Servers give null, or nothing, for what they did not count.
TokenCount = Annotated[int, Field(ge=0, lt=2**40), BeforeValidator(lambda count: count or 0)]


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message = Message()  # Gemini sends none when thinking used all the room.
    finish_reason: str | None = None
    error: object = None  # OpenRouter's, when the model failed part-way.


class Usage(BaseModel):
    prompt_tokens: TokenCount = 0
    completion_tokens: TokenCount = 0
    total_tokens: TokenCount = 0

    @property
    def reply_tokens(self) -> int:
        """With the reasoning, which Gemini counts only in the total."""
        return max(self.completion_tokens, self.total_tokens - self.prompt_tokens)


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Annotated[Usage, BeforeValidator(lambda usage: usage or {})] = Usage()

    @property
    def text(self) -> str:
        message = self.choices[0].message
        return message.content or message.refusal or ""

    @property
    def reports_usage(self) -> bool:
        return self.usage.prompt_tokens > 0

    @property
    def cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def refused(self) -> bool:
        return bool(self.choices[0].message.refusal) or self.choices[0].finish_reason == "content_filter"
