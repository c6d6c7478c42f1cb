"""Folders that sit at the top of a checkout and inside an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent.parent

PROMPTS = _ROOT / "prompts"
SCHEMAS = _ROOT / "schemas"
