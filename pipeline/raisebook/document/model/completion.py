"""The part of a chat completion that we use. It is the same over HTTP and in a batch's results."""

from pydantic import BaseModel, Field, NonNegativeInt


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt = Field(default=0, lt=2**40)
    completion_tokens: NonNegativeInt = Field(default=0, lt=2**40)


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None

    @property
    def text(self) -> str:
        message = self.choices[0].message
        return message.content or message.refusal or ""

    @property
    def reports_usage(self) -> bool:
        return self.usage is not None and self.usage.prompt_tokens > 0

    @property
    def cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def refused(self) -> bool:
        return bool(self.choices[0].message.refusal) or self.choices[0].finish_reason == "content_filter"
