"""Sends requests as they come, several at a time."""

from __future__ import annotations

import asyncio
import random
import time
import uuid
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import TYPE_CHECKING

import httpx2
import openai
from pydantic import ValidationError

from raisebook.document.model.completion import Completion
from raisebook.errors import RaisebookError
from raisebook.progress import progress

if TYPE_CHECKING:
    from raisebook.document.model.request import Request
    from raisebook.document.model.scheduler import RequestScheduler

FIRST_WAIT = 0.5
LONGEST_WAIT = 300
TRIES = 4
TRIES_WHEN_LIMITED = 9


class _UnansweredError(Exception):
    def __init__(self, trouble: str, *, billable: bool) -> None:
        self.trouble, self.billable = trouble, billable


class Direct:
    def __init__(self, scheduler: RequestScheduler, client: openai.AsyncOpenAI) -> None:
        self._scheduler, self._client = scheduler, client
        self._resume_at = 0.0  # A rate limit holds back every request, not only the one that met it.
        self._reached = False

    async def run(self) -> None:
        scheduler = self._scheduler
        scheduler.plan(scheduler.settings.group)
        with progress(f"Asking {scheduler.writer.model}", sum(map(len, scheduler.queue))) as advance:
            await self._dispatch(advance)

    async def _dispatch(self, advance: Callable[[int], None]) -> None:
        scheduler = self._scheduler
        flying: set[asyncio.Task[int]] = set()
        try:
            while True:
                while len(flying) < scheduler.settings.concurrency and (request := scheduler.take()):
                    flying.add(asyncio.create_task(self._ask(request)))
                    await asyncio.sleep(0)  # Lets it set out while the next is written.
                if not flying:
                    return
                landed, _ = await asyncio.wait(flying, return_when=asyncio.FIRST_COMPLETED)
                scheduler.cache.save()  # Before more set out, so a crash loses only those in flight.
                for task in landed:
                    advance(task.result())
                flying -= landed
                scheduler.stop_if_useless()
        finally:
            for task in flying:
                task.cancel()
            scheduler.cache.save()
            await asyncio.gather(*flying, return_exceptions=True)

    async def _ask(self, request: Request) -> int:
        scheduler = self._scheduler
        try:
            completion = await self._complete(request)
        except _UnansweredError as error:
            scheduler.release(request, unreported=error.billable)
            scheduler.fail(error.trouble)
            answered = False
        else:
            subjects = [scheduler.cache.subject(question) for question in request.questions]
            reply = scheduler.reply(uuid.uuid4().hex, subjects, completion, scheduler.writer)
            answered = scheduler.receive(reply, completion)
            scheduler.release(request, unreported=not completion.reports_usage)
        return scheduler.follow_up(request, answered=answered)

    async def _complete(self, request: Request) -> Completion:
        """Tries again only after failures that cost nothing."""
        endpoint, tries = self._scheduler.endpoint, 0
        while True:
            while (pause := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            wait = min(FIRST_WAIT * 2**tries, 30) * random.uniform(0.75, 1)
            tries += 1
            try:
                return await self._post(request)
            except openai.APIStatusError as error:
                self._reached, status = True, error.status_code
                if fatal := endpoint.fatal(status, error.body, self._scheduler.writer.model):
                    raise fatal from None
                trouble = endpoint.trouble(status, error.body)
                if status == 429 or "retry-after" in error.response.headers:
                    self._hold_back(_retry_after(error.response) or wait, trouble)
                    wait = 0
                transient = status in (408, 409) or status >= 500
                if tries >= (TRIES_WHEN_LIMITED if status == 429 else TRIES if transient else 1):
                    raise _UnansweredError(trouble, billable=False) from None
            except openai.APIConnectionError as error:
                if not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                    raise _UnansweredError("a connection that was dropped", billable=True) from None
                if tries >= TRIES:
                    trouble = f"cannot connect to {endpoint.name} ({endpoint.quoted(error.__cause__)})"
                    if not self._reached:
                        raise RaisebookError(
                            f"{trouble}. Check OPENAI_BASE_URL, or give MODEL=none"
                        ) from None
                    raise _UnansweredError(trouble, billable=False) from None
            await asyncio.sleep(wait)

    async def _post(self, request: Request) -> Completion:
        seconds = self._scheduler.settings.timeout
        try:
            async with asyncio.timeout(seconds):  # For the whole reply: a server may trickle for ever.
                response = await self._client.post(
                    "/chat/completions",
                    body=request.body,
                    cast_to=httpx2.Response,
                    options={"timeout": httpx2.Timeout(None, connect=10)},
                )
        except TimeoutError:
            raise _UnansweredError(f"no reply in {seconds:g} s (see --timeout)", billable=True) from None
        self._reached = True
        try:
            return Completion.model_validate_json(response.content)
        except ValidationError:
            raise _UnansweredError("a reply that is no chat completion", billable=True) from None

    def _hold_back(self, seconds: float, trouble: str) -> None:
        if seconds > LONGEST_WAIT:
            name = self._scheduler.endpoint.name
            raise RaisebookError(
                f"{name} asks for a wait of {seconds:,.0f} s: {trouble}. Run again after that"
            )
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)


def _retry_after(response: httpx2.Response) -> float | None:
    header = response.headers.get("retry-after", "")
    try:
        return max(0.0, float(header))
    except ValueError:
        date = parsedate_tz(header)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
