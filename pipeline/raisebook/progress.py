"""Messages and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 10
LONG_JOB = 200


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def announce(action: str, count: int, things: str) -> None:
    """Names a stage, if it has enough to do that someone will wait for it."""
    if count >= LONG_JOB:
        say(f"{action} {count:,} {things}")


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields `advance(count)`. A terminal gets a bar, and a log gets a line now and then."""
    if not sys.stderr.isatty():
        yield _logger(title, total)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refresh thread: a worker forked while it held the terminal's lock would hang.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=total)
        yield _throttled(lambda done: bar.update(task, completed=done, refresh=True), seconds=0.1)


def _logger(title: str, total: int) -> Callable[[int], None]:
    return _throttled(lambda done: say(f"{title}: {done:,} of {total:,}"), SECONDS_BETWEEN_LINES)


def _throttled(show: Callable[[int], None], seconds: float) -> Callable[[int], None]:
    done, shown_at = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, shown_at
        done += count
        if time.monotonic() - shown_at >= seconds:
            shown_at = time.monotonic()
            show(done)

    return advance
