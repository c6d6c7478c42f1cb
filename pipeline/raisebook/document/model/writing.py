"""Asks the model what it still owes, then gives each entry its best stored answer."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from raisebook.document.model.answer_cache import AnswerCache, Writer
from raisebook.document.model.endpoint import Endpoint
from raisebook.document.model.merge import merge_answers
from raisebook.document.model.plan import select
from raisebook.document.model.prompt import PROMPT_VERSION, Prompter
from raisebook.document.model.scheduler import RequestScheduler

if TYPE_CHECKING:
    from raisebook.document.entry import Documented
    from raisebook.document.settings import ModelSettings
    from raisebook.evidence.finding import Findings
    from raisebook.profiles import Profile
    from raisebook.store.answers import Reply
    from raisebook.store.database import Store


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
        scheduler = RequestScheduler(wanted, cache, prompter, Endpoint(), writer, settings)
        ask(scheduler, store, profile.repo)
        documented.spent = scheduler.tally.tokens
        documented.settled = not any(cache.question(finding, writer) for finding in wanted)
        documented.remarks += scheduler.report()
    elif writer:
        documented.remarks.append(f"{writer.model} had nothing new to write: 0 requests.")
    documented.usage = merge_answers(documented.entries, cache, writer)
    written = {entry.finding.id for entry in documented.entries if entry.authorship["provenance"] == "model"}
    documented.incomplete = sum(finding.id not in written for finding in wanted)
    if documented.usage and (rejected := documented.usage["rejected"]):
        counts = ", ".join(f"{check} {count:,}" for check, count in rejected.items())
        documented.remarks.append(f"Fields that failed a check and keep their source-derived text: {counts}.")
