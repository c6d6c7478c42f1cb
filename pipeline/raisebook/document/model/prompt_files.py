"""The templates in prompts/, and the version that answers are stored under."""

import hashlib

from raisebook.resources import PROMPTS

SYSTEM, REQUEST = ((PROMPTS / name).read_text(encoding="utf-8") for name in ("system.md", "request.md"))
PROMPT_VERSION = hashlib.sha256((SYSTEM + REQUEST).encode()).hexdigest()[:12]
