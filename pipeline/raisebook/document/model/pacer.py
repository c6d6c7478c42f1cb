"""Spaces requests out to the rate that a server admits."""

import asyncio
import random
import time

FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
FIRST_INTERVAL = 0.25
SLOW_DOWN, SPEED_UP = 1.5, 0.95  # At a steady limit, about one call in nine is refused.


def backoff(failures: int) -> float:
    return min(FIRST_WAIT * 2.0 ** min(failures, 30), LONGEST_BACKOFF)


def jittered(seconds: float) -> float:
    """Never shorter, so `Retry-After` holds. Builds that share a key then do not return together."""
    return seconds * random.uniform(1, 1.2)


class Pacer:
    """The interval between starts sets the concurrency: 2 s apart, with 10 s a reply, keeps 5 in flight."""

    def __init__(self) -> None:
        self.limits_in_a_row = 0
        self._interval = self._next_start = self._slowed_at = 0.0

    async def wait_for_turn(self) -> float:
        """Gives the time at which the request starts."""
        while (pause := self._next_start - time.monotonic()) > 0:
            await asyncio.sleep(pause)
        started = time.monotonic()
        self._next_start = started + jittered(self._interval)
        return started

    def speed_up(self) -> None:
        self.limits_in_a_row = 0
        self._interval *= SPEED_UP

    def slow_down(self, started: float, retry_after: float | None) -> None:
        """Holds back every request. Sixteen that were sent together and refused count as one refusal."""
        now, wait = time.monotonic(), retry_after or backoff(self.limits_in_a_row)
        if started > self._slowed_at:
            self._slowed_at = now
            self.limits_in_a_row += 1
            self._interval = min(max(self._interval * SLOW_DOWN, min(wait, FIRST_INTERVAL)), LONGEST_BACKOFF)
        self._next_start = max(self._next_start, now + jittered(wait))
