"""The document stage: source-derived text, then a model's checked answers, then notes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from raisebook.document.derived import derive
from raisebook.document.entry import Documented, Entry
from raisebook.document.notes import apply_notes, match_notes
from raisebook.store.answers import replies

if TYPE_CHECKING:
    from pathlib import Path

    from raisebook.document.settings import ModelSettings
    from raisebook.evidence.finding import Findings
    from raisebook.profiles import Profile
    from raisebook.store.database import Store


def document(
    findings: Findings,
    profile: Profile,
    store: Store,
    settings: ModelSettings,
    notes: tuple[Path, ...] = (),
    release: str | None = None,
) -> Documented:
    """Call this outside any transaction: each reply is committed as it arrives."""
    entries = [
        Entry(finding, derive(finding), {"provenance": "source", "author": None, "rejected": []})
        for finding in findings.errors
    ]
    documented = Documented(entries)
    stored = replies(store, profile.repo)
    if stored or settings.model:
        from raisebook.document.model.writing import add_model_text

        noted = match_notes(findings.errors, profile, notes).by_id
        add_model_text(documented, findings, profile, store, settings, stored, noted)
    documented.note_problems = apply_notes(entries, findings.library, profile, store, release, notes)
    if settings.model is None and any(entry.authorship["provenance"] == "source" for entry in entries):
        documented.remarks.append(no_model_hint(profile))
    return documented


def no_model_hint(profile: Profile) -> str:
    how = "set OPENAI_API_KEY" if profile.documented_by_default else "set OPENAI_API_KEY and give MODEL=NAME"
    return (
        f"No model was asked. For fuller text, {how} (a local server takes OPENAI_BASE_URL and MODEL=NAME);"
        " `raisebook build --dry-run` shows the cost."
    )
