"""Lays the fields that passed their checks over the source-derived text."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, cast

from raisebook.document.checks import PARAGRAPHS

if TYPE_CHECKING:
    from raisebook.dataset.authorship import ModelUsage, Rejection
    from raisebook.dataset.record import Prose
    from raisebook.document.entry import Entry
    from raisebook.document.model.answer_cache import AnswerCache, Attempt, Writer


def merge_answers(entries: list[Entry], cache: AnswerCache, preferred: Writer | None) -> ModelUsage | None:
    """Each entry takes the preferred writer's answer, or else the newest that can be used."""
    used = [attempt for entry in entries for attempt in _merge(entry, cache, preferred)]
    replies = {attempt.reply.id: attempt.reply for attempt in used}.values()
    if not replies:
        return None
    authors = Counter(author for entry in entries if (author := entry.authorship["author"]))
    rejected = Counter(fault["check"] for entry in entries for fault in entry.authorship["rejected"])
    return {
        "models": dict(sorted(authors.items())),
        "requests": len(replies),
        "promptTokens": sum(reply.prompt_tokens for reply in replies),
        "completionTokens": sum(reply.completion_tokens for reply in replies),
        "rejected": dict(sorted(rejected.items())),
    }


def _merge(entry: Entry, cache: AnswerCache, preferred: Writer | None) -> list[Attempt]:
    by_writer: dict[Writer, list[Attempt]] = {}
    for attempt in reversed(cache.attempts(entry.finding)):
        if attempt.answer:
            by_writer.setdefault(attempt.writer, []).append(attempt)
    useless: list[Attempt] = []
    for writer in sorted(by_writer, key=lambda writer: writer != preferred):
        attempts = by_writer[writer]
        passed, rejected = _fields(entry, cache, attempts)
        if not passed.keys().isdisjoint(PARAGRAPHS):
            entry.prose = cast("Prose", {**entry.prose, **passed})
            entry.authorship = {"provenance": "model", "author": writer.model, "rejected": rejected}
            entry.written_at = attempts[0].reply.received_at
            return attempts
        if not useless:
            useless, entry.authorship["rejected"] = attempts, rejected
    return useless


def _fields(
    entry: Entry, cache: AnswerCache, attempts: list[Attempt]
) -> tuple[dict[str, object], list[Rejection]]:
    """For each field, the newest value that passed, or else why the newest failed."""
    passed: dict[str, object] = {}
    failed: dict[str, Rejection] = {}
    for attempt in attempts:
        rejections = cache.rejections(attempt, entry.finding)
        for rejection in rejections:
            failed.setdefault(rejection["field"], rejection)
        faulty = {rejection["field"] for rejection in rejections}
        for name, value in (attempt.answer or {}).items():
            if value and name not in faulty:
                passed.setdefault(name, value)
    return passed, [rejection for name, rejection in failed.items() if name not in passed]
