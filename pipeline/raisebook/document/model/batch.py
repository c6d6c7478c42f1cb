"""Sends requests through the Batch API, and picks up batches that an earlier run left."""

import asyncio
import uuid

import openai

from raisebook.document.model.answer_cache import Writer
from raisebook.document.model.batch_format import read_results, request_line
from raisebook.document.model.completion import Completion
from raisebook.document.model.learning import after_reply
from raisebook.document.model.request import Request
from raisebook.document.model.scheduler import RequestScheduler
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.store.answers import Batch, add_batch, close_batch, confirm_batch, open_batches
from raisebook.store.database import Store

MOST_REQUESTS = 50_000
MOST_BYTES = 190_000_000
MOST_ROUNDS = 4  # Each may take a day.
FIRST_POLL = 0.5
SLOWEST_POLL = 60
ENDED = ("completed", "failed", "expired", "cancelled")


class BatchSender:
    def __init__(
        self, scheduler: RequestScheduler, client: openai.AsyncOpenAI, store: Store, repo: str
    ) -> None:
        self._scheduler, self._store, self._repo = scheduler, store, repo
        self._no_retries = client  # A repeated request to create a batch could be billed twice.
        self._client = client.with_options(max_retries=5, timeout=scheduler.settings.timeout)

    async def attach(self) -> None:
        """Collects earlier runs' batches, so that nothing in them is paid for twice."""
        for batch in open_batches(self._store, self._repo, self._scheduler.endpoint.name):
            if batch.batch_id or await self._recover(batch):
                say(f"Re-attached to batch {batch.batch_id}")
                await self._collect(batch)

    async def run(self) -> None:
        """Later batches carry the repairs, and the requests that the cap could not cover at first."""
        scheduler = self._scheduler
        scheduler.plan(scheduler.settings.group)
        for _ in range(MOST_ROUNDS):
            if not (requests := self._take_requests()):
                return
            batch = await self._submit(requests)
            completions = await self._collect(batch)
            for name, request in requests.items():
                completion = completions.get(name)
                scheduler.release(request, unreported=completion is not None and not completion.reports_usage)
                if completion is None:
                    scheduler.give_up(request)
                else:
                    scheduler.traits = after_reply(scheduler.traits, request, completion)
            scheduler.stop_if_useless()
            scheduler.plan(
                max(scheduler.settings.group // 2, 1) if scheduler.failures else scheduler.settings.group
            )

    def _take_requests(self) -> dict[str, Request]:
        requests: dict[str, Request] = {}
        size = 0
        while len(requests) < MOST_REQUESTS and size < MOST_BYTES and (request := self._scheduler.take()):
            requests[uuid.uuid4().hex] = request
            size += len(request_line("0" * 32, request))
        return requests

    async def _submit(self, requests: dict[str, Request]) -> Batch:
        scheduler = self._scheduler
        content = b"".join(request_line(name, request) for name, request in requests.items())
        file = await self._client.files.create(file=("requests.jsonl", content), purpose="batch")
        subjects = {
            name: list(map(scheduler.cache.subject, asked.questions)) for name, asked in requests.items()
        }
        batch = Batch(file.id, *scheduler.writer, subjects)
        add_batch(self._store, self._repo, scheduler.endpoint.name, batch)  # Found again after a crash.
        try:
            created = await self._no_retries.batches.create(
                input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h"
            )
        except openai.APIStatusError as error:
            if error.response.is_client_error:  # Refused outright, so there is nothing to look for later.
                close_batch(self._store, batch)
            raise
        batch.batch_id = created.id
        confirm_batch(self._store, batch)
        say(f"Submitted batch {created.id}. It is safe to stop: the next run picks it up.")
        return batch

    async def _recover(self, batch: Batch) -> bool:
        """Whether the service got a batch whose confirmation we never stored."""
        async for listed in self._client.batches.list(limit=100):
            if listed.input_file_id == batch.input_file:
                batch.batch_id = listed.id
                confirm_batch(self._store, batch)
                return True
        close_batch(self._store, batch)
        return False

    async def _collect(self, batch: Batch) -> dict[str, Completion]:
        scheduler = self._scheduler
        try:
            ended = await self._wait(batch.batch_id or "")
            files = [await self._client.files.content(id_) for id_ in _result_files(ended)]
        except openai.NotFoundError:
            close_batch(self._store, batch)
            raise RaisebookError(
                f"{scheduler.endpoint.name} no longer has batch {batch.batch_id} or its results."
                " The next run asks about its records again"
            ) from None
        results = read_results(b"\n".join(file.content for file in files))
        completions: dict[str, Completion] = {}
        fatal = None
        with self._store.transaction():
            for name, subjects in batch.requests.items():
                if (result := results.get(name)) is None:
                    scheduler.failures[f"no result in a batch that ended as {ended.status}"] += 1
                    continue
                if completion := result.completion:
                    completions[name] = completion
                    writer = Writer(batch.model, batch.prompt_version)
                    scheduler.receive(scheduler.reply(name, subjects, completion, writer), completion)
                else:
                    fatal = fatal or scheduler.endpoint.fatal(result.error, batch.model)
                    scheduler.failures[scheduler.endpoint.describe(result.error)] += 1
            scheduler.cache.save()
            close_batch(self._store, batch)
        if ended.status == "failed":
            errors = (ended.errors and ended.errors.data) or []
            cause = scheduler.endpoint.quoted(errors[0].message) if errors else "no cause was given"
            raise RaisebookError(
                f"batch {ended.id} failed: {cause}. Run again, with --limit if it was too large"
            )
        if fatal:
            raise fatal
        return completions

    async def _wait(self, batch_id: str) -> openai.types.Batch:
        pause, shown = FIRST_POLL, ""
        while (batch := await self._client.batches.retrieve(batch_id)).status not in ENDED:
            counts = batch.request_counts
            state = f"{batch.status}, {counts.completed:,} of {counts.total:,}" if counts else batch.status
            if state != shown:
                say(f"Batch {batch_id}: {(shown := state)}")
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, SLOWEST_POLL)
        return batch


def _result_files(batch: openai.types.Batch) -> list[str]:
    return [file for file in (batch.error_file_id, batch.output_file_id) if file]
