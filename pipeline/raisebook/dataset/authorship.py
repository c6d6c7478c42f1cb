"""Who wrote a record's text."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

Provenance = Literal["source", "model", "note"]


class Rejection(TypedDict):
    """A field of a model's answer that was not published."""

    field: str
    check: str
    reason: str


class Authorship(TypedDict):
    provenance: Provenance
    author: str | None  # The model's name, or the note's own credit; null for source-derived text.
    rejected: list[Rejection]
    # The version that the text describes, if the error differs here. `documentation` starts by saying so.
    writtenFor: NotRequired[str | None]


class ModelUsage(TypedDict):
    """What the model text in a dataset cost, in whichever runs it was paid for."""

    models: dict[str, int]  # Records by the model that wrote them.
    requests: int
    promptTokens: int
    completionTokens: int
    rejected: dict[str, int]  # Fields that were not published, by the check that they failed.
