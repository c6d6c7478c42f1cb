"""The document stage: run the examples, ask the model, and give each record the best text that it has."""

from collections import Counter

from raisebook.dataset.authorship import ModelUsage
from raisebook.document.entry import Documented, Entry
from raisebook.document.examples.public_call import with_call_first
from raisebook.document.examples.report import example_remarks, settle_shared_notes, verified
from raisebook.document.writers import Writers
from raisebook.profiles import Profile


def document(writers: Writers) -> Documented:
    """Call this outside any transaction: each reply and run is committed as it arrives."""
    settings, running, errors = writers.settings, writers.running, writers.findings.errors
    documented = Documented([], writers.slugs, settled=not running.verify)
    # A trial of a few records must not have to wait for every example of a pack.
    runs_all = running.always or (settings.model and not settings.only and not settings.limit)
    claims = writers.prover.run(writers.claims(errors)) if runs_all else []
    owed: set[str] = set()
    if settings.model:
        from raisebook.document.model.writing import write

        owed = write(writers, documented)
    entries = documented.entries = writers.entries()
    settle_shared_notes([entry.proof for entry in entries if entry.proof])
    for entry in entries:
        if entry.proof and (call := entry.proof.get("call")):
            entry.apis = with_call_first(call, entry.finding, writers.findings.library)

    documented.incomplete = sum(entry.finding.id in owed and not entry.is_written for entry in entries)
    documented.note_problems = writers.notes.problems + _stale_notes(writers, entries)
    documented.usage = _usage(entries)
    documented.verified = verified(claims, writers.prover) if running.verify else None
    documented.remarks += example_remarks(entries, writers.prover)
    if stale := sum("writtenFor" in entry.authorship for entry in entries):
        documented.remarks.append(
            f"Records whose text is labelled as written for another version: {stale:,}."
        )
    if documented.usage and (rejected := documented.usage["rejected"]):
        counts = ", ".join(f"{check} {count:,}" for check, count in rejected.items())
        documented.remarks.append(f"Fields that failed a check and are not published: {counts}.")
    if settings.model is None and not all(entry.is_written for entry in entries):
        documented.remarks.append(no_model_hint(writers.profile))
    return documented


def no_model_hint(profile: Profile) -> str:
    how = "set OPENAI_API_KEY" if profile.documented_by_default else "set OPENAI_API_KEY and give MODEL=NAME"
    return (
        f"No model was asked. For fuller text, {how} (a local server takes OPENAI_BASE_URL and MODEL=NAME);"
        " `raisebook build --dry-run` shows the cost."
    )


def _stale_notes(writers: Writers, entries: list[Entry]) -> list[str]:
    """A note is not stale if it applies to any record: its other records are variants of that one."""
    applied, stale = set(), {}
    for entry in entries:
        text = writers.notes.by_id.get(entry.finding.id)
        if text and text.note_example and (name := text.note_example["note"]):
            if entry.authorship["provenance"] == "note" and entry.is_written:
                applied.add(name)
            else:
                stale[name] = (
                    f"{name}.md: written for another version, and no run shows that it still holds for "
                    f"error {entry.finding.id}"
                )
    return [problem for name, problem in stale.items() if name not in applied]


def _usage(entries: list[Entry]) -> ModelUsage | None:
    """Only what this store measured: a pack's text adds to `models` alone."""
    replies = {reply.id: reply for entry in entries for reply in entry.replies}.values()
    authors = Counter(e.authorship["author"] or "" for e in entries if e.authorship["provenance"] == "model")
    rejected = Counter(fault["check"] for entry in entries for fault in entry.authorship["rejected"])
    if not (replies or authors):
        return None
    return {
        "models": dict(sorted(authors.items())),
        "requests": len(replies),
        "promptTokens": sum(reply.prompt_tokens for reply in replies),
        "completionTokens": sum(reply.completion_tokens for reply in replies),
        "rejected": dict(sorted(rejected.items())),
    }
