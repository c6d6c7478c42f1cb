"""SIGTERM and SIGHUP, which by default end a process before it can close the store."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from raisebook.errors import Terminated


@contextmanager
def termination_as_exception() -> Iterator[None]:
    """A signal that is ignored, as `nohup` ignores SIGHUP, or that has a handler, is left so."""
    can_handle = threading.current_thread() is threading.main_thread()
    wanted = (signal.SIGTERM, signal.SIGHUP) if can_handle else ()
    handled = [number for number in wanted if signal.getsignal(number) is signal.SIG_DFL]

    def handle_all(handler: signal._HANDLER) -> None:
        for number in handled:
            signal.signal(number, handler)

    def terminate(number: int, _frame: object) -> None:
        handle_all(signal.SIG_IGN)  # A closing terminal sends SIGHUP twice.
        raise Terminated(number)

    handle_all(terminate)
    try:
        yield
    finally:
        handle_all(signal.SIG_DFL)
