"""Opens the client, and sends a scheduler's requests directly or in batches."""

import asyncio
from dataclasses import replace

import openai

from raisebook.document.model.batch import BatchSender
from raisebook.document.model.direct import Check, DirectSender
from raisebook.document.model.scheduler import RequestScheduler
from raisebook.document.model.server_error import ServerError
from raisebook.errors import RaisebookError
from raisebook.store.database import Store
from raisebook.workers import forked_workers


def ask(scheduler: RequestScheduler, store: Store, repo: str) -> None:
    """Asks all that is open now. It can be called again: the tally and the cap carry over."""
    extras = scheduler.endpoint.extras(scheduler.writer.model, batch=scheduler.settings.batch)
    scheduler.traits = replace(scheduler.traits, extras=extras)
    try:
        # Checking replies takes as much CPU as all the rest, and would hold up the next requests.
        with forked_workers(scheduler.cache.check, 1) as check:
            # Forks now: later the worker would inherit our connections, and keep them open after a timeout.
            check([], "").result()
            asyncio.run(_send(scheduler, check, store, repo))
    except RaisebookError as error:
        kept = " The replies so far are stored." if scheduler.tally.completion_tokens else ""
        raise RaisebookError(f"{error}.{kept}") from None


async def _send(scheduler: RequestScheduler, check: Check, store: Store, repo: str) -> None:
    endpoint = scheduler.endpoint
    async with endpoint.client() as client:
        batches = BatchSender(scheduler, client, store, repo)
        try:
            await batches.attach()
            if scheduler.settings.batch:
                await batches.run()
        except openai.APIError as error:
            raise _batch_error(error, scheduler) from None
        if not scheduler.settings.batch:
            await DirectSender(scheduler, client, check).run()


def _batch_error(error: openai.APIError, scheduler: RequestScheduler) -> RaisebookError:
    endpoint = scheduler.endpoint
    if not isinstance(error, openai.APIStatusError):
        cause = endpoint.quoted(error.message)
    elif error.status_code in (404, 405, 501):
        return RaisebookError(f"{endpoint.name} has no Batch API. Leave out --batch")
    else:
        refusal = ServerError.read(error.status_code, error.body)
        if fatal := endpoint.fatal(refusal, scheduler.writer.model):
            return fatal
        cause = endpoint.describe(refusal)
    return RaisebookError(
        f"the Batch API at {endpoint.name} failed: {cause}. Run again: a submitted batch is picked up"
    )
