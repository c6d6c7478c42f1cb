"""What the document stage hands on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from raisebook.dataset.authorship import Authorship, ModelUsage
from raisebook.dataset.evidence import Evidence, PublicApi
from raisebook.dataset.proof import Proof
from raisebook.dataset.record import Prose
from raisebook.document.examples.report import Verified
from raisebook.evidence.finding import Finding
from raisebook.store.answers import Reply


@dataclass(slots=True)
class Entry:
    """A finding with its text."""

    finding: Finding
    prose: Prose
    authorship: Authorship
    replies: Sequence[Reply] = ()  # Those that were paid for.
    written_at: str | None = None  # When a model answered. The store dates all other text.
    proof: Proof | None = None
    apis: list[PublicApi] | None = None  # The evidence's `publicApis`, as a run corrected them.

    @property
    def is_written(self) -> bool:
        """Whether it has a model's or a note's text that applies to this version."""
        return self.authorship["provenance"] != "source" and "writtenFor" not in self.authorship

    @property
    def evidence(self) -> Evidence:
        apis = self.apis or self.finding.evidence["publicApis"]
        return {**self.finding.evidence, **self.authorship, "publicApis": apis, "proof": self.proof}


@dataclass(slots=True)
class Documented:
    entries: list[Entry]
    slugs: dict[str, str] = field(default_factory=dict)  # From packs: a hash of each id's slug.
    verified: Verified | None = None
    usage: ModelUsage | None = None
    incomplete: int = 0  # Records that the model should have written and did not.
    settled: bool = True  # Whether a rerun with the same settings would do nothing.
    spent: int = 0  # Tokens, in this run.
    remarks: list[str] = field(default_factory=list)  # For the closing summary.
    note_problems: list[str] = field(default_factory=list)
