"""What the document stage hands on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from raisebook.dataset.authorship import Authorship, ModelUsage
    from raisebook.dataset.proof import Proof
    from raisebook.dataset.record import Prose
    from raisebook.evidence.finding import Finding


@dataclass(slots=True)
class Entry:
    """A finding with its text."""

    finding: Finding
    prose: Prose
    authorship: Authorship
    written_at: str | None = None  # When a model answered. The catalog dates all other text.
    proof: Proof | None = None


@dataclass(slots=True)
class Documented:
    entries: list[Entry]
    usage: ModelUsage | None = None
    incomplete: int = 0  # Records that the model should have written and did not.
    settled: bool = True  # Whether a rerun with the same settings would send nothing.
    spent: int = 0  # Tokens, in this run.
    remarks: list[str] = field(default_factory=list)  # For the closing summary.
    note_problems: list[str] = field(default_factory=list)
