"""Writes requests: one system message for all, then the evidence for a few errors."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
from jinja2 import Environment, StrictUndefined

from raisebook.document.model import brief
from raisebook.document.model.answer import LABELS, RESPONSE_FORMAT
from raisebook.document.model.excerpt import Mark, excerpt
from raisebook.document.model.public import public_lines
from raisebook.resources import PROMPTS

if TYPE_CHECKING:
    from raisebook.document.model.answer_cache import Question
    from raisebook.document.settings import ModelSettings
    from raisebook.evidence.finding import Finding
    from raisebook.evidence.library import Library
    from raisebook.profiles import Profile

MOST_SITES = 2
SPARE_ANSWERS = 2  # Room for a model's reasoning, in answers.
FRAMING_TOKENS = 200  # More than any chat template adds.

_SYSTEM, _REQUEST = ((PROMPTS / name).read_text(encoding="utf-8") for name in ("system.md", "request.md"))
PROMPT_VERSION = hashlib.sha256((_SYSTEM + _REQUEST).encode()).hexdigest()[:12]
_SCHEMA = msgspec.json.encode(RESPONSE_FORMAT["json_schema"]).decode()


@dataclass(frozen=True, slots=True)
class Request:
    questions: list[Question]
    model: str
    system: str
    evidence: str
    reply_tokens: int

    @property
    def body(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "messages": [
                {"role": "system", "content": self.system},
                {"role": "user", "content": self.evidence},
            ],
            "response_format": RESPONSE_FORMAT,
            "max_completion_tokens": self.reply_tokens,
        }

    @property
    def prompt(self) -> str:
        """All that is billed as input."""
        return "\n".join((_SCHEMA, self.system, self.evidence))

    @property
    def ceiling(self) -> int:
        """The most that it can cost with any tokenizer: no token is shorter than a byte."""
        return len(self.prompt.encode()) + FRAMING_TOKENS + self.reply_tokens


class Prompter:
    def __init__(self, library: Library, profile: Profile, model: str, settings: ModelSettings) -> None:
        self._library, self._model, self._reply_tokens = library, model, settings.reply_tokens
        templates = Environment(trim_blocks=True, undefined=StrictUndefined)
        templates.filters |= {"line": _line, "fenced": _fenced}
        self._system = templates.from_string(_SYSTEM).render(title=profile.title, aliases=profile.aliases)
        self._template = templates.from_string(_REQUEST)

    def request(self, questions: list[Question]) -> Request:
        marks: dict[str, list[Mark]] = {}
        errors: dict[str, list[dict[str, object]]] = {}
        said: dict[tuple[str, str], str] = {}
        for label, question in zip(LABELS, questions, strict=False):
            finding = question.finding
            facts = [_once(fact, label, said) for fact in brief.facts(question)]
            errors.setdefault(finding.path, []).append(
                {"label": label, "heading": brief.heading(finding), "facts": facts}
            )
            for path, mark in _marks(finding, label):
                marks.setdefault(path, []).append(mark)
        sources = {path: excerpt(self._library.by_path[path], marked) for path, marked in marks.items()}
        shown, findings = "\n".join(sources.values()), [question.finding for question in questions]
        text = self._template.render(
            files=[(path, sources.get(path), errors.get(path, [])) for path in {**errors, **sources}],
            definitions=dict.fromkeys(
                each for finding in findings for each in brief.definitions(finding, shown)
            ),
            signatures=dict.fromkeys(
                each for finding in findings for each in public_lines(finding, self._library)
            ),
        )
        text = text.encode(errors="backslashreplace").decode()  # A message may hold a lone surrogate.
        room = self._reply_tokens * (len(questions) + SPARE_ANSWERS)
        return Request(questions, self._model, self._system, text, room)


def _marks(finding: Finding, label: str) -> Iterator[tuple[str, Mark]]:
    values = [value["expression"] for value in finding.evidence["values"]]
    for site in brief.own_sites(finding)[:MOST_SITES]:
        uses = " ".join([*values, *site["trigger"]])
        yield site["filePath"], Mark(label, site["lineNumber"], site["function"], uses)


def _once(fact: tuple[str, str], label: str, said: dict[tuple[str, str], str]) -> tuple[str, str]:
    """What an earlier error of the request shares is only pointed to."""
    first, name = said.setdefault(fact, label), fact[0]
    return fact if first == label or name in ("when", "faults") else (name, f"as {first}")


def _line(text: str) -> str:
    """Quoted text never starts a line, so it cannot pose as a label or a heading."""
    return "\\n".join(text.splitlines())


def _fenced(code: str, inline: bool = False) -> str:
    if inline and len(code.splitlines()) < 2:
        return code
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return "\n" * inline + f"{fence}\n{code}\n{fence}"
