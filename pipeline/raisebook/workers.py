"""Work in other processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import wait
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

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
