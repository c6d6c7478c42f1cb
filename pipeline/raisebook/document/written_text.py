"""What a note, a stored answer or a pack offers for one error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from raisebook.dataset.authorship import Rejection
from raisebook.dataset.proof import Example
from raisebook.store.answers import Reply

Draft = Mapping[str, Any]  # Any of the documentation fields.


@dataclass(frozen=True, slots=True)
class WrittenText:
    author: str
    drafts: Sequence[Draft]  # Newest first. A repair adds one.
    written_at: str | None = None  # None for a note, which the store dates.
    written_for: str | None = None  # The version that it describes, if the error differs in this one.
    names_differ: bool = False  # A note that names things which this version lacks.
    note_example: Example | None = None
    rejected: Sequence[Rejection] = ()  # Fields that a pack left out.
    replies: Sequence[Reply] = ()
