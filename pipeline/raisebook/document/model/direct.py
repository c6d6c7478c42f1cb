"""Sends requests one by one over HTTP, several at a time."""

import asyncio
import uuid
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import replace

import httpx2
import openai
from pydantic import ValidationError

from raisebook.dataset.authorship import Rejection
from raisebook.document.model.answer import read_answers
from raisebook.document.model.completion import Completion
from raisebook.document.model.learning import (
    MOST_REASONING_TOKENS,
    after_error,
    after_reply,
    truncating_context,
)
from raisebook.document.model.pacer import backoff, jittered
from raisebook.document.model.request import Request
from raisebook.document.model.scheduler import RequestScheduler
from raisebook.document.model.server_error import ServerError
from raisebook.errors import RaisebookError
from raisebook.progress import progress
from raisebook.store.answers import Subject

LONGEST_WAIT = 300
TRIES = 4
TRIES_WHEN_LIMITED = 12

Check = Callable[[list[Subject], str], Future[list[list[Rejection]]]]  # `AnswerCache.check`, in a worker.


class _UnansweredError(Exception):
    def __init__(self, cause: str, *, billable: bool) -> None:
        self.cause, self.billable = cause, billable


class DirectSender:
    def __init__(self, scheduler: RequestScheduler, client: openai.AsyncOpenAI, check: Check) -> None:
        self._scheduler, self._client, self._check = scheduler, client, check
        self._reached_server = False
        self._deadlines: dict[asyncio.Timeout, int] = {}  # With how often each may still restart.

    async def run(self) -> None:
        scheduler = self._scheduler
        scheduler.plan(scheduler.settings.group)
        with progress(f"Asking {scheduler.writer.model}", sum(map(len, scheduler.queue))) as advance:
            await self._dispatch(advance)

    async def _dispatch(self, advance: Callable[[int], None]) -> None:
        scheduler = self._scheduler
        in_flight: set[asyncio.Task[int]] = set()
        try:
            while True:
                while len(in_flight) < scheduler.settings.concurrency and (
                    request := self._take(len(in_flight))
                ):
                    in_flight.add(asyncio.create_task(self._ask(request)))
                    await asyncio.sleep(0)  # Starts sending it before the next one is written.
                if not in_flight:
                    return
                done, _ = await asyncio.wait(in_flight, return_when=asyncio.FIRST_COMPLETED)
                scheduler.cache.save()  # Before more are sent, so a crash loses only those in flight.
                for task in done:
                    advance(task.result())
                in_flight -= done
                scheduler.stop_if_useless()
        finally:
            for task in in_flight:
                task.cancel()
            scheduler.cache.save()
            await asyncio.gather(*in_flight, return_exceptions=True)

    def _take(self, in_flight: int) -> Request | None:
        """Until a reply shows what is billed, allows for a server that bills reasoning beyond our limit."""
        scheduler = self._scheduler
        return scheduler.take(margin=0 if scheduler.tally.tokens else in_flight * MOST_REASONING_TOKENS)

    async def _ask(self, request: Request) -> int:
        """Gives the number of records that the request finished."""
        scheduler = self._scheduler
        try:
            completion = await self._complete(request)
        except _UnansweredError as error:
            scheduler.release(request, unreported=error.billable)
            scheduler.fail(error.cause)
            return scheduler.follow_up(request, answered=False)
        if completion:
            scheduler.traits = after_reply(scheduler.traits, request, completion)
        if completion is None or self._was_sized_wrongly(request, completion):
            scheduler.put_back(request, answered_by=completion)
            return 0
        if truncating_context(request, completion):
            scheduler.release(request)
            scheduler.tally.add(completion.usage)
            scheduler.fail("a prompt that the server truncated (give it a larger context)")
            return scheduler.follow_up(request, answered=False)
        subjects = [scheduler.cache.subject(question) for question in request.questions]
        reply = scheduler.reply(uuid.uuid4().hex, subjects, completion, scheduler.writer)
        faults = None
        with suppress(BrokenExecutor):  # The reply is paid for, so it is then checked in this process.
            faults = await asyncio.wrap_future(self._check(subjects, reply.content))
        answered = scheduler.receive(reply, completion, faults)
        scheduler.release(request, unreported=not completion.reports_usage)
        return scheduler.follow_up(request, answered=answered)

    def _was_sized_wrongly(self, request: Request, completion: Completion) -> bool:
        """Whether the reply is of no use, and the request would now be split or given more room."""
        if not truncating_context(request, completion) and (
            not completion.cut_off or any(read_answers(completion.text, len(request.questions)))
        ):
            return False
        resized = replace(request, traits=self._scheduler.traits)
        return not resized.fits or resized.room > request.room

    async def _complete(self, request: Request) -> Completion | None:
        """None if the server's error showed how to rewrite the request. Only free failures are retried."""
        scheduler, pacer = self._scheduler, self._scheduler.pacer
        tries = 0
        while True:
            tries += 1
            started = await pacer.wait_for_turn()
            try:
                outcome = await self._post(request)
            except openai.APIConnectionError as error:
                self._give_up_unless_retryable(error, tries)
            else:
                self._reached_server = True
                if isinstance(outcome, Completion):
                    pacer.speed_up()
                    return outcome
                if traits := after_error(scheduler.traits, request, outcome):
                    scheduler.traits = traits
                    return None
                self._stop_if_fatal(outcome)
                if outcome.rate_limited or outcome.retry_after is not None:
                    pacer.slow_down(started, outcome.retry_after)
                if outcome.rate_limited and max(tries, pacer.limits_in_a_row) < TRIES_WHEN_LIMITED:
                    continue
                if not outcome.transient or tries >= TRIES:
                    raise _UnansweredError(scheduler.endpoint.describe(outcome), billable=False)
            await asyncio.sleep(jittered(backoff(tries - 1)))

    async def _post(self, request: Request) -> Completion | ServerError:
        settings = self._scheduler.settings
        deadline = asyncio.timeout(settings.timeout)  # For the whole reply: a server may trickle for ever.
        try:
            async with deadline:
                self._deadlines[deadline] = settings.concurrency - 1
                response = await self._client.post(
                    "/chat/completions",
                    body=request.body,
                    cast_to=httpx2.Response,
                    options={"timeout": httpx2.Timeout(None, connect=10)},
                )
        except TimeoutError:
            cause = f"no reply in {settings.timeout:g} s (see --timeout)"
            raise _UnansweredError(cause, billable=True) from None
        except openai.APIStatusError as error:
            return ServerError.read(error.status_code, error.body, error.response.headers)
        finally:
            del self._deadlines[deadline]
        self._restart_deadlines()
        try:
            return Completion.model_validate_json(response.content)
        except ValidationError:
            if (failure := ServerError.read(200, response.content, response.headers)).status != 200:
                return failure
            raise _UnansweredError("a reply that is no chat completion", billable=True) from None

    def _restart_deadlines(self) -> None:
        """Ollama answers one request at a time, and time spent in its queue is not a hang.

        No more than `concurrency - 1` can be ahead of a request, so a real hang still times out.
        """
        later = asyncio.get_running_loop().time() + self._scheduler.settings.timeout
        for deadline, restarts in self._deadlines.items():
            if restarts and not deadline.expired():
                deadline.reschedule(later)
                self._deadlines[deadline] -= 1

    def _stop_if_fatal(self, error: ServerError) -> None:
        endpoint = self._scheduler.endpoint
        if fatal := endpoint.fatal(error, self._scheduler.writer.model):
            raise fatal
        if (error.retry_after or 0) > LONGEST_WAIT:
            raise RaisebookError(
                f"{endpoint.name} asks for a wait of {error.retry_after:,.0f} s: {endpoint.describe(error)}."
                " Run again after that"
            )

    def _give_up_unless_retryable(self, error: openai.APIConnectionError, tries: int) -> None:
        if not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise _UnansweredError("a connection that was dropped", billable=True) from None
        if tries >= TRIES:
            endpoint = self._scheduler.endpoint
            cause = f"cannot connect to {endpoint.name} ({endpoint.quoted(error.__cause__)})"
            if self._reached_server:
                raise _UnansweredError(cause, billable=False) from None
            raise RaisebookError(f"{cause}. Check OPENAI_BASE_URL, or give MODEL=none") from None
