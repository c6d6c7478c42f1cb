"""What asking the model would cost, worked out without sending anything."""

import json
from collections.abc import Sequence
from typing import Any

from raisebook.document.model.plan import grouped
from raisebook.document.model.prompt import Prompter
from raisebook.document.model.tokens import estimated_tokens
from raisebook.document.model.writing import wanted_findings, writer_of
from raisebook.document.writers import Writers
from raisebook.store.answers import Reply

ASSUMED_REPLY_TOKENS = 600  # For a record, reasoning included, until this model has replied.


def dry_run(writers: Writers, prices: Sequence[float] | None, as_json: bool) -> str:
    settings, stored = writers.settings, writers.answers.stored
    writer, wanted = writer_of(writers), wanted_findings(writers)
    questions = [question for finding in wanted if (question := writers.answers.question(finding, writer))]
    prompter = Prompter(writers, writer.model)
    requests = [prompter.request(group) for group in grouped(questions, settings.group, settings.max_tokens)]
    prompt = sum(estimated_tokens(request.prompt) for request in requests)
    completion = round(
        len(questions) * _reply_tokens([each for each in stored if each.model == writer.model])
    )
    figures = {
        "model": writer.model,
        "modelIsOn": settings.model is not None,
        "records": len(wanted),
        "recordsStored": len(wanted) - len(questions),
        "recordsToAsk": len(questions),
        "requests": len(requests),
        "promptTokens": prompt,
        "completionTokens": completion,
        "maxTokens": settings.max_tokens,
        "smallestCap": prompter.request(questions[:1]).ceiling if questions else 0,
        "fitsCap": prompt + completion <= settings.max_tokens,
        "cost": round((prompt * prices[0] + completion * prices[1]) / 1e6, 6) if prices else None,
    }
    return json.dumps(figures, indent=2) if as_json else _table(figures)


def _reply_tokens(stored: list[Reply]) -> float:
    """For one record."""
    counted = [reply for reply in stored if reply.completion_tokens]
    if not counted:
        return ASSUMED_REPLY_TOKENS
    return sum(reply.completion_tokens for reply in counted) / sum(len(reply.subjects) for reply in counted)


def _table(figures: dict[str, Any]) -> str:
    shortfall = "" if figures["fitsCap"] else ": too few, so the likeliest errors go first"
    if figures["maxTokens"] < figures["smallestCap"]:
        shortfall = ": too few for the first request, which needs {smallestCap:,}"
    rows = {
        "Model": "{model}" if figures["modelIsOn"] else "{model}, were it turned on",
        "Records": "{recordsToAsk:,} to ask about, {recordsStored:,} already answered",
        "Requests": "{requests:,}, and more for answers that fail a check",
        "Tokens": "about {promptTokens:,} sent and {completionTokens:,} received",
        "Cap": "{maxTokens:,} tokens" + shortfall,
        "Cost": "unknown without --prices INPUT OUTPUT" if figures["cost"] is None else "about {cost:,.4f}",
    }
    return "\n".join(f"{name:<10}{row.format_map(figures)}" for name, row in rows.items())
