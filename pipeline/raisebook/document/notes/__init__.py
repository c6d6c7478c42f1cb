"""Notes: Markdown files that each document one error, with an example that can be run."""

from raisebook.document.notes.apply import apply_notes
from raisebook.document.notes.match import match_notes

__all__ = ["apply_notes", "match_notes"]
