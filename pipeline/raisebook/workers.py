"""Work in other processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import wait
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

_SMALLEST_SHARE = 500  # Fewer items take less time than a fork.
_MOST_SHARES = 4
_RUN = 250

_function: Callable[..., Any]  # Set in each worker.


@contextmanager
def forked_workers(
    function: Callable[Arguments, Result], most: int
) -> Iterator[Callable[Arguments, Future[Result]]]:
    """Yields a call that runs `function` in a worker. If one dies, results raise `BrokenExecutor`.

    Workers inherit the function and all that it refers to. Only arguments and results are pickled.
    """
    count = max(1, min(most, os.cpu_count() or 1))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (function,))
    try:
        yield partial(pool.submit, _call)
    finally:
        pool.shutdown(cancel_futures=True)


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Shares the items between this process and workers. What `function` changes in a worker is lost."""
    count = max(1, min(len(items) // _SMALLEST_SHARE, os.cpu_count() or 1, _MOST_SHARES))

    def share(number: int) -> list[Result]:
        # In runs, since neighbours use the same cached work, but short ones, so that shares are even.
        return [function(item) for at, item in enumerate(items) if at // _RUN % count == number]

    with forked_workers(share, count - 1) as submit:
        futures = [submit(number) for number in range(1, count)]
        shares = [iter(share(0))]
        for number, future in enumerate(futures, 1):
            try:
                shares.append(iter(future.result()))
            except BrokenExecutor:  # The worker was killed, perhaps for its memory.
                shares.append(iter(share(number)))
    return [next(shares[at // _RUN % count]) for at in range(len(items))]


def _start(function: Callable[..., Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # The pool ends its workers with this.
    gc.freeze()
    gc.set_threshold(200_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _call(*arguments: Any, **keywords: Any) -> Any:
    return _function(*arguments, **keywords)


def _exit_with_parent() -> None:
    """A worker left behind by `kill -9` would wait for ever, holding its parent's files."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
