"""Writes requests: one system message for all, then the evidence for a few errors."""

import re
from collections.abc import Iterator
from dataclasses import replace

from jinja2 import Environment, StrictUndefined

from raisebook.document.model import brief
from raisebook.document.model.answer import LABELS
from raisebook.document.model.answer_cache import Question
from raisebook.document.model.context import CatalogueContext
from raisebook.document.model.excerpt import Mark, excerpt
from raisebook.document.model.prompt_files import REQUEST, SYSTEM
from raisebook.document.model.public import public_lines
from raisebook.document.model.request import Request
from raisebook.document.writers import Writers
from raisebook.evidence.finding import Finding

MOST_SITES = 2


class Prompter:
    def __init__(self, writers: Writers, model: str) -> None:
        self._library, self._settings = writers.findings.library, replace(writers.settings, model=model)
        self._context, profile = CatalogueContext(writers), writers.profile
        templates = Environment(trim_blocks=True, undefined=StrictUndefined)
        templates.filters |= {"line": _line, "fenced": _fenced}
        self._system = templates.from_string(SYSTEM).render(
            title=profile.title, aliases=profile.aliases, advice=profile.examples.advice
        )
        self._template = templates.from_string(REQUEST)

    def request(self, questions: list[Question]) -> Request:
        marks: dict[str, list[Mark]] = {}
        errors: dict[str, list[dict[str, object]]] = {}
        said: dict[tuple[str, str], str] = {}
        for label, question in zip(LABELS, questions, strict=False):
            finding = question.finding
            facts = [
                _once(fact, label, said)
                for fact in brief.facts(question, self._context.earlier_checks(finding))
            ]
            if printed := brief.traceback(question, self._library):
                facts.append(("traceback", printed))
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
            working=self._context.working_program(findings[len(findings) // 2]),
            signatures=dict.fromkeys(
                each for finding in findings for each in public_lines(finding, self._library)
            ),
        )
        text = text.encode(errors="backslashreplace").decode()  # A message may hold a lone surrogate.
        return Request(questions, self._system, text, self._settings)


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
