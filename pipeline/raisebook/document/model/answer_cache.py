"""Stored answers, matched to this commit's errors and judged by today's checks."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from raisebook.document.checks import Checker
from raisebook.document.model.answer import Answer, read_answers
from raisebook.document.model.identity import facts_key
from raisebook.store.answers import Reply, Subject, add_replies

if TYPE_CHECKING:
    from raisebook.dataset.authorship import Rejection
    from raisebook.evidence.finding import Finding, Findings
    from raisebook.profiles import Profile
    from raisebook.store.database import Store

NEIGHBOURS_EITHER_SIDE = 3


class Writer(NamedTuple):
    model: str
    prompt_version: str


@dataclass(slots=True)
class Attempt:
    """What one reply said about one error."""

    reply: Reply
    subject: Subject
    answer: Answer | None
    rejections: dict[str, list[Rejection]] = field(default_factory=dict)  # By record id, once checked.

    @property
    def writer(self) -> Writer:
        return Writer(self.reply.model, self.reply.prompt_version)


@dataclass(frozen=True, slots=True)
class Question:
    """An error to ask about. A repair shows the earlier answer and its faults."""

    finding: Finding
    earlier: Answer | None = None
    faults: tuple[Rejection, ...] = ()

    @property
    def repairs(self) -> int:
        """Which repair round this is: 0 for a first question."""
        return 1 if self.earlier else 0


class AnswerCache:
    def __init__(self, findings: Findings, profile: Profile, store: Store, stored: list[Reply]) -> None:
        self._store, self._repo = store, profile.repo
        self._checker = Checker(findings.library, profile)
        self._errors = findings.errors
        self._positions = {finding.id: position for position, finding in enumerate(findings.errors)}
        self._facts = {finding.id: facts_key(finding) for finding in findings.errors}
        self._findings = {(self._facts[finding.id], finding.path): finding for finding in findings.errors}
        self._attempts: dict[str, dict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
        self._unsaved: list[Reply] = []
        for reply in stored:
            self._enter(reply)

    def subject(self, question: Question) -> Subject:
        finding = question.finding
        return Subject(self._facts[finding.id], finding.path, repair=question.earlier is not None)

    def attempts(self, finding: Finding) -> list[Attempt]:
        """Oldest first. An error in a new file takes over those of a file that no longer has it."""
        facts = self._facts[finding.id]
        by_path = self._attempts.get(facts, {})
        if finding.path in by_path:
            return by_path[finding.path]
        vacated = [path for path in by_path if (facts, path) not in self._findings]
        return by_path[get_close_matches(finding.path, vacated, n=1, cutoff=0)[0]] if vacated else []

    def question(self, finding: Finding, writer: Writer) -> Question | None:
        """What this writer still owes. Only faults found on arrival are sent back, so new checks are free."""
        attempts = [attempt for attempt in self.attempts(finding) if attempt.writer == writer]
        answered = next((attempt for attempt in attempts if attempt.answer), None)
        if answered is None:
            return Question(finding)
        if not answered.subject.faulted or any(attempt.subject.repair for attempt in attempts):
            return None
        faults = self.rejections(answered, finding)
        return Question(finding, answered.answer, tuple(faults)) if faults else None

    def rejections(self, attempt: Attempt, finding: Finding) -> list[Rejection]:
        if finding.id not in attempt.rejections:
            neighbours = self._neighbours(finding, attempt.reply)
            attempt.rejections[finding.id] = self._checker.check(attempt.answer or {}, finding, neighbours)
        return attempt.rejections[finding.id]

    def add(self, reply: Reply) -> list[Attempt]:
        """Enters a new reply, which `save` then stores."""
        attempts = self._enter(reply)
        for attempt in attempts:
            finding = self._findings.get((attempt.subject.facts, attempt.subject.path))
            if attempt.answer and finding:
                attempt.subject = replace(attempt.subject, faulted=bool(self.rejections(attempt, finding)))
        self._unsaved.append(replace(reply, subjects=[attempt.subject for attempt in attempts]))
        return attempts

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, []
        if unsaved:
            add_replies(self._store, self._repo, unsaved)

    def _enter(self, reply: Reply) -> list[Attempt]:
        answers = read_answers(reply.content, len(reply.subjects))
        attempts = [Attempt(reply, *pair) for pair in zip(reply.subjects, answers, strict=True)]
        for attempt in attempts:
            if attempt.answer or attempt.subject.repair:
                self._attempts[attempt.subject.facts][attempt.subject.path].append(attempt)
        return attempts

    def _neighbours(self, finding: Finding, reply: Reply) -> list[Finding]:
        """The errors that the model could have confused this one with."""
        position = self._positions[finding.id]
        near = self._errors[max(0, position - NEIGHBOURS_EITHER_SIDE) : position + NEIGHBOURS_EITHER_SIDE + 1]
        asked = (self._findings.get((subject.facts, subject.path)) for subject in reply.subjects)
        others = {other.id: other for other in near if other.path == finding.path}
        others |= {other.id: other for other in asked if other}
        return [other for other in others.values() if other is not finding]
