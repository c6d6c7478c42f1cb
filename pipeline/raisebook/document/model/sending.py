"""One conversation with the service, from opening the client to the last reply."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

import openai

from raisebook.document.model.batch import Batches
from raisebook.document.model.direct import Direct
from raisebook.document.model.scheduler import RequestScheduler
from raisebook.errors import RaisebookError

if TYPE_CHECKING:
    from raisebook.store.database import Store


def ask(scheduler: RequestScheduler, store: Store, repo: str) -> None:
    """Asks all that is open now. It can be called again: the tally and the cap carry over."""
    try:
        asyncio.run(_converse(scheduler, store, repo))
    except RaisebookError as error:
        kept = " The replies so far are stored." if scheduler.tally.completion_tokens else ""
        raise RaisebookError(f"{error}.{kept}") from None


async def _converse(scheduler: RequestScheduler, store: Store, repo: str) -> None:
    endpoint = scheduler.endpoint
    async with endpoint.client() as client:
        batches = Batches(scheduler, client, store, repo)
        try:
            await batches.attach()
            if scheduler.settings.batch:
                await batches.run()
        except openai.APIError as error:
            raise _batch_error(error, scheduler) from None
        if not scheduler.settings.batch:
            await Direct(scheduler, client).run()


def _batch_error(error: openai.APIError, scheduler: RequestScheduler) -> RaisebookError:
    endpoint = scheduler.endpoint
    if not isinstance(error, openai.APIStatusError):
        trouble = endpoint.quoted(error.message)
    elif error.status_code in (404, 405, 501):
        return RaisebookError(f"{endpoint.name} has no Batch API. Leave out --batch")
    elif fatal := endpoint.fatal(error.status_code, error.body, scheduler.writer.model):
        return fatal
    else:
        trouble = endpoint.trouble(error.status_code, error.body)
    return RaisebookError(
        f"the Batch API at {endpoint.name} failed: {trouble}. Run again: a submitted batch is picked up"
    )
