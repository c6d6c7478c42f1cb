"""Requests and replies as files in the Batch API's format, so that any engine or agent can be the model."""

import hashlib
import json
from collections import Counter
from pathlib import Path

import msgspec

from raisebook.document.model.answer_cache import Writer
from raisebook.document.model.batch_format import read_results, request_line
from raisebook.document.model.scheduler import RequestScheduler
from raisebook.document.writers import Writers
from raisebook.errors import RaisebookError
from raisebook.evidence.finding import Finding
from raisebook.runtime.outcome import printable
from raisebook.store.answers import FileRequest, add_file_requests, file_requests

LARGEST_FILE = 2**30


def write_requests(path: Path, writers: Writers, scheduler: RequestScheduler, remarks: list[str]) -> None:
    settings = writers.settings
    scheduler.plan(settings.group)
    lines, requests, questions = [], [], []
    while request := scheduler.take():
        subjects = list(map(writers.answers.subject, request.questions))
        rounds = [question.repairs for question in request.questions]
        custom_id = _digest(msgspec.json.encode([request.body, subjects, rounds, settings.rewrite]))
        model = settings.model if settings.rewrite else None
        requests.append(FileRequest(custom_id, model, scheduler.writer.prompt_version, subjects))
        lines.append(request_line(custom_id, request))
        questions += request.questions
    add_file_requests(writers.store, writers.profile.repo, requests)
    path.write_bytes(b"".join(lines))
    repairs = sum(question.repairs > 0 for question in questions)
    remarks.append(
        f"Requests written to {path}: {len(lines):,}, for {len(questions):,} records, of which {repairs:,} "
        "are repairs."
    )
    remarks += scheduler.report_left_out()


def read_replies(
    path: Path, writers: Writers, scheduler: RequestScheduler, remarks: list[str]
) -> list[Finding]:
    """Stores each reply that is new, and gives the errors that the file's requests asked about."""
    if path.stat().st_size > LARGEST_FILE:
        raise RaisebookError(f"{path} is over 1 GiB, which is the limit. Split it between lines.")
    content = path.read_bytes()
    lines = [
        line for line in content.decode(json.detect_encoding(content), "replace").split("\n") if line.strip()
    ]
    results = read_results("\n".join(lines).encode())
    requests = file_requests(writers.store, writers.profile.repo)
    if lines and results.keys().isdisjoint(requests):
        cause = "answers a request that this store wrote" if results else "is a Batch API result"
        raise RaisebookError(
            f"no line of {path} {cause}. Each needs the `custom_id` from `build --requests`, with the same "
            "--out, and a `response` whose `body` is a chat completion."
        )
    stored = {reply.id for reply in writers.answers.stored}
    counts = Counter({"unreadable, failed or repeated": len(lines) - len(results)})
    asked = []
    for custom_id, result in results.items():
        request, completion = requests.get(custom_id), result.completion
        asked += request.subjects if request else []
        if request is None or completion is None:
            counts["for unknown requests" if request is None else "errors"] += 1
        elif (reply_id := _digest(f"{custom_id} {completion.text}".encode())) in stored:
            counts["already stored"] += 1
        else:
            model = request.model or printable(
                str((result.body or {}).get("model") or scheduler.writer.model)
            )
            reply = scheduler.reply(
                reply_id, request.subjects, completion, Writer(model, request.prompt_version)
            )
            counts["new" if scheduler.receive(reply, completion) else "without a readable answer"] += 1
    writers.answers.save()
    tally = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    remarks.append(f"Replies in {path}: {tally or 'none'}.")
    return writers.answers.findings_of(asked)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
