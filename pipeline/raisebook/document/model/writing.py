"""Asks the model what it still owes, then gives each entry its best stored answer."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from raisebook.document.model.answer_cache import AnswerCache, Writer
from raisebook.document.model.merge import merge_answers
from raisebook.document.model.plan import select
from raisebook.document.model.prompt import PROMPT_VERSION, Prompter

if TYPE_CHECKING:
    from raisebook.document.entry import Documented
    from raisebook.document.model.scheduler import RequestScheduler
    from raisebook.document.settings import ModelSettings
    from raisebook.evidence.finding import Findings
    from raisebook.profiles import Profile
    from raisebook.store.answers import Reply
    from raisebook.store.database import Store

MOST_TROUBLES_SHOWN = 4


def add_model_text(
    documented: Documented,
    findings: Findings,
    profile: Profile,
    store: Store,
    settings: ModelSettings,
    stored: list[Reply],
    noted: Collection[str],
) -> None:
    cache = AnswerCache(findings, profile, store, stored)
    writer = Writer(settings.model, PROMPT_VERSION) if settings.model else None
    wanted = select(findings.errors, settings, noted) if writer else []
    if writer and any(cache.question(finding, writer) for finding in wanted):
        from raisebook.document.model.sending import ask

        prompter = Prompter(findings.library, profile, writer.model, settings)
        scheduler = ask(wanted, cache, prompter, writer, settings, store, profile.repo)
        documented.spent = scheduler.tally.tokens
        documented.settled = not any(cache.question(finding, writer) for finding in wanted)
        documented.remarks += _report(scheduler)
    elif writer:
        documented.remarks.append(f"{writer.model} had nothing new to write: 0 requests.")
    documented.usage = merge_answers(documented.entries, cache, writer)
    written = {entry.finding.id for entry in documented.entries if entry.authorship["provenance"] == "model"}
    documented.incomplete = sum(finding.id not in written for finding in wanted)
    if documented.usage and (rejected := documented.usage["rejected"]):
        counts = ", ".join(f"{check} {count:,}" for check, count in rejected.items())
        documented.remarks.append(f"Fields that failed a check and keep their source-derived text: {counts}.")


def _report(scheduler: RequestScheduler) -> list[str]:
    tally = scheduler.tally
    unreported = f", and at most {tally.unreported_tokens:,} unreported" if tally.unreported_tokens else ""
    lines = [
        f"Requests to {scheduler.writer.model}: {tally.requests:,}, with {tally.prompt_tokens:,} tokens sent"
        f" and {tally.completion_tokens:,} received{unreported}. Answers sent back: {tally.sent_back:,}."
    ]
    lines += [
        f"Requests that ended in {trouble}: {count:,}."
        for trouble, count in scheduler.troubles.most_common(MOST_TROUBLES_SHOWN)
    ]
    if waiting := sum(map(len, scheduler.queue)):
        lines.append(
            f"The cap of {scheduler.settings.max_tokens:,} tokens left no room for {waiting:,} records."
            " Run again to go on, or raise --max-tokens."
        )
    return lines
