"""Text derived from a finding's evidence, with no model."""

from raisebook.document.derived.prose import derive

__all__ = ["derive"]
